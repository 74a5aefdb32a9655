//! The templates from which programs are made, each with a weight.
//!
//! | In a template | Becomes |
//! |---|---|
//! | `$n` `$b` `$s` `$i` `$B` `$a` | an expression: number, condition, string, index, BigInt, anything |
//! | `$N` `$V` `$C` | a variable that may be assigned a number, one that may be assigned anything, a loop counter |
//! | `$o` `$A` `$T` `$k` | one of the program's objects, arrays, typed arrays or property names |
//! | `$f` `$g` `$K` | a function, generator or class defined earlier, so that there is no recursion |
//! | `$S` `$L` | some statements; the same as a loop's body |
//! | `$x` | a fresh name, the same throughout the template |
//! | `$c` | a count; the rest of the template is taken to run that often |
//! | `$!` | a condition that first holds in the middle of the run |
//! | `$(a¦b)` | one of the alternatives |
//! | `@` | the seed, which keeps the globals of programs in one process apart |
//!
//! Markers, which give no text, apply to the rest of their template:
//!
//! | Marker | Meaning |
//! |---|---|
//! | `$=` `$?` `$#` | `$x` is in scope as a number, as anything, as a counter that is never assigned |
//! | `$.` | the markers before this one end here |
//! | `$*` | this runs once for each element of a short list |
//! | `$F` `$M` `$G` | this is inside a new arrow function, ordinary function, generator |
//!
//! Every program ends, in little time and memory: counters are never assigned, strings pass through `cut`, arrays stop
//! growing, and BigInts are cut back. Only operations with one right answer are used, which rules
//! out `Math.sin`, the bits of a NaN and the text of errors.

pub type Table = &'static [(u32, &'static str)];

pub const NUMBER_LITERALS: Table = &[
    (12, "$(0¦1¦2¦3¦5¦7¦10¦31¦32¦255¦1000¦(-1)¦(-2)¦(-7))"),
    (3, "$(2147483647¦2147483646¦(-2147483648)¦(-2147483647)¦1073741824¦65536¦46341)"),
    (2, "$(2147483648¦4294967295¦4294967296¦(-2147483649)¦9007199254740991¦1e21)"),
    (2, "$(0.5¦(-0.5)¦1.5¦(-2.5)¦0.1¦0.49999999999999994¦5e-324)"),
    (1, "$((-0)¦NaN¦Infinity¦(-Infinity))"),
];

pub const NUMBERS: Table = &[
    (24, "($n $(+¦+¦-¦-¦*) $n)"),
    (8, "($n $(/¦%¦%) $n)"),
    (14, "($n $(&¦|¦^¦<<¦>>¦>>>) $n)"),
    (8, "(($n $(+¦-¦*¦/¦%) $n) $(| 0¦>>> 0¦& 255¦>> 1))"),
    (6, "($n $(%¦/¦*) $(1¦2¦3¦4¦7¦8¦1000¦-1¦-3¦-4¦0¦2147483647¦-2147483648))"),
    (5, "($(-¦~¦+) $n)"),
    (3, "$((+$a)¦($a - $n)¦($n * $a)¦($a | 0))"),
    (5, "$(($N++)¦($N--)¦(++$N)¦(--$N)¦($N = $n)¦($N += $n))"),
    (6, "($b ? $n : $n)"),
    (2, "($n $(&&¦||¦??) $n)"),
    (3, "($! ? $(undefined¦null¦true¦sly@¦0.5¦-0¦NaN¦2147483647) : $n)"),
    (8, "Math.$(floor¦ceil¦round¦trunc¦abs¦sqrt¦sign¦clz32¦fround)($n)"),
    (5, "Math.$(min¦max¦imul)($n, $n)"),
    (1, "(($n & 7) ** ($n & 3))"),
    (4, "(+$o.$k)"),
    (4, "(+$A[$i])"),
    (6, "$T[$($i¦$i¦$n)]"),
    (3, "$($A¦$T¦$s).length"),
    (2, "$s.$(charCodeAt¦codePointAt)($i)"),
    (1, "$A.$(indexOf¦lastIndexOf)($a$(¦, $n))"),
    (2, "$s.$(indexOf¦lastIndexOf)($($s¦$a)$(¦, $n))"),
    (2, "$(Number($a)¦parseInt($s$(¦, $n))¦parseFloat($a)¦Math.hypot($n & 0, $n))"),
    (2, "Number(BigInt.$(asIntN¦asUintN)($(7¦32), $B))"),
    (1, "Number(BigInt.asIntN(32, BigInt($n | 0) * 65537n))"),
    (2, "view@.$(getInt8¦getUint8¦getInt16¦getUint16¦getInt32¦getUint32¦getFloat32¦getFloat64)($n & 7$(¦, true¦, $b))"),
    (2, "Math.$(floor¦trunc)(($n & 255) / $(3¦4¦(($n & 7) + 1)¦($n & 7)))"),
    (2, "(($n >>> $(0¦0¦1¦$n)) $(%¦/¦+¦*) $(3¦10¦($n >>> 0)))"),
    (2, "(($n + $n $(+¦-) $n $(+¦-¦*) $n) $(| 0¦>>> 0))"),
    (1, "((($n >>> 0) $(+¦+¦-¦*) ($n $(>>> 0¦& 65535¦| 0)) + ($n >>> 0)) / 4294967296 | 0)"),
    (1, "Math.floor((($n >>> 0) $(+¦*) ($n $(>>> 0¦& 65535¦| 0))) / 4294967296)"),
    (7, "(+$f($n, $n, $a))"),
    (2, "[$n, $n, $n].reduce(($x, item) => $*$F$=(item $(+¦^¦-) $n), $.$n)"),
    (2, "({ x: $n, y: $n }).$(x¦y)"),
    (2, "(($x) => $F$=$n)($.$n)"),
    (1, "Math.max(...[$n, $n])"),
    (1, "Math.$(min¦max)(...$A)"),
    (1, "parseInt($n$(¦¦, 10¦, 16¦, $n))"),
    (
        2,
        "((product) => $((product < 9 ? product | 0 : 1)¦ints@[product] + (product & 3)¦(product > 0 ? 1 : 1 / product)))($n * $n)",
    ),
    (4, "(+$(chain@¦chain@.next¦chain@.next?.next)?.$(size¦weight¦part.size¦part?.weight))"),
    (2, "scaled@($! ? $a : $(1¦3¦0.5), $! ? $n : $(7¦-4¦2.5))"),
    (3, "(+grid@[$i]?.[$i])"),
    (1, "$(view@¦tracking@¦words@).$(byteLength¦byteOffset¦buffer.byteLength)"),
    (2, "arguments.length"),
    (2, "see($n)"),
];

pub const CONDITIONS: Table = &[
    (14, "($n $(<¦<=¦>¦>=¦===¦!==¦==¦!=) $n)"),
    (6, "($a $(<¦>=¦===¦!==¦==¦!=) $a)"),
    (3, "($s $(<¦===¦===¦!==¦==) $s)"),
    (1, "($s $(<¦<=¦>¦>=) $('a'¦'1'¦'u'))"),
    (1, "Object.is($a, $a)"),
    (4, "$((!$a)¦(!!$n)¦(!$b))"),
    (3, "($b $(&&¦||) $b)"),
    (3, "(typeof $a $(===¦!==) '$(number¦string¦object¦undefined¦function¦boolean¦bigint)')"),
    (2, "($a $(==¦===¦!=) $(null¦undefined))"),
    (2, "$(('$k' in $o)¦($i in $A)¦$o.hasOwnProperty('$k'))"),
    (2, "$(($('x'¦'k1'¦names@[$n & 7]) in crowd@[$n & 7])¦Object.hasOwn(crowd@[$n & 7], $('length'¦'k1'¦'x'¦$s)))"),
    (2, "($a instanceof $(Point@¦Array¦Object¦$K))"),
    (2, "($(crowd@[$n & 7]¦child@¦guarded@¦proxy@¦point@) instanceof $(Point@¦Link@¦Array))"),
    (2, "$(Object.is($n, $n)¦Object.is($n, -0)¦Number.isInteger($n)¦Number.isNaN($n)¦isFinite($n)¦Array.isArray($a))"),
    (1, "$A.includes($a)"),
    (2, "$s.$(startsWith¦endsWith¦includes)($('a'¦'ab'¦'é€'¦$s)$(¦¦, $n))"),
    (
        2,
        "$(Object.is($a, $a)¦Object.isFrozen($a)¦Object.hasOwn($o, $s)¦($s in $o)¦Boolean($a)¦Number.isSafeInteger($n))",
    ),
    (2, "($B $(<¦>=¦==¦===) $($B¦$n))"),
    (2, "$(pattern@¦pattern@¦/a|7/¦/^$(a¦x)/y).test($($s¦$s¦$a))"),
    (1, "$(Reflect.has($o, $($s¦'$k'))¦ArrayBuffer.isView($($a¦$T))¦(proxy@.$k in $o))"),
    (1, "$(table@¦set@).delete($n & 7)"),
    (1, "$A.$(some¦every)(($x) => $*$F$?$b)"),
    (4, "$!"),
];

pub const TEXTS: Table = &[
    (8, "$(''¦'a'¦'x'¦'7'¦'-0'¦'length'¦'abcdefghijklmnop'¦'é€'¦'a😀')"),
    (3, "cut($s + $($s¦$a¦$n))"),
    (2, "cut(`${$a}:${$n}`)"),
    (1, "(typeof $a)"),
    (2, "$s.$(charAt($i)¦slice($n)¦slice($n, $n)¦slice($i, $i)¦substring($i)¦substring($i, $n))"),
    (1, "String.fromCharCode($n)"),
    (
        1,
        "$(String.fromCharCode($n & 255, $n)¦(+$n).toPrecision(($n & 7) + 1)¦'x y length method one two three'.split(' ')[$n & 3])",
    ),
    (2, "cut($s.$(trim()¦toUpperCase()¦substr($n, $n)¦padStart($n & 15, $s)¦padEnd($n & 15)¦repeat($n & 3)))"),
    (2, "cut($(String($a)¦Object.prototype.toString.call($a)¦($n | 0).toString($(2¦16¦($n & 63)))¦`${$B}`))"),
];

/// Every result is cut back to a few digits.
pub const BIGINTS: Table = &[
    (4, "$(0n¦1n¦(-3n)¦0xffffffffffffffffn¦(-(2n ** 127n))¦(3n ** 150n))"),
    (3, "BigInt($n | 0)"),
    (4, "BigInt.$(asIntN¦asUintN)($(64¦64¦130¦256), $B $(+¦-¦*¦*¦/¦%¦&¦|¦^) $B)"),
    (2, "BigInt.asIntN(200, $B $(<<¦>>) $(1n¦64n¦70n¦(-2n)))"),
    (1, "($! ? $n : $B)"),
    (4, "$(big@¦big@¦longs@[$n & 3]¦5n¦1000003n¦0x7fffffffffffffffn)"),
    (4, "(big@ $(+¦-¦*¦/¦%¦&¦|¦^) $(1n¦7n¦3037000500n¦longs@[$n & 3]¦BigInt($n & 255)))"),
    (2, "$((- big@)¦(~big@)¦(big@ $(<<¦>>) BigInt($n & 63))¦(($B * $B) & 0xffffffffffffffffn))"),
    (1, "BigInt.$(asIntN¦asUintN)($(1¦31¦63), $B)"),
];

pub const INDICES: Table = &[
    (8, "($n & $(1¦3¦3¦7¦15))"),
    (4, "$(0¦1¦2¦3¦5)"),
    (2, "(($n | 0) % $(3¦5¦9))"),
    (1, "($! ? $(-1¦1.5¦'1'¦20¦-0¦'x') : $(0¦1¦2))"),
];

pub const ANYTHING: Table = &[
    (16, "$n"),
    (3, "$b"),
    (3, "$s"),
    (3, "$(undefined¦null¦true¦false¦sly@¦$o¦$o¦$A)"),
    (1, "($! ? 3n : $n)"),
    (8, "$o.$k"),
    (2, "$o[$('$k'¦$s¦$i¦($b ? 'x' : 'y'))]"),
    (3, "$V?.$k"),
    (6, "$A[$($i¦$i¦$n)]"),
    (1, "$s[$i]"),
    (2, "(($x) => $F$?$x == null ? 0 : $x$(.length¦.$k¦[0]))($.$a)"),
    (3, "cut($a + $a)"),
    (1, "$((- $a)¦($V++)¦(--$V))"),
    (3, "($b ? $a : $a)"),
    (2, "($a $(&&¦||¦??) $a)"),
    (2, "($V = $a)"),
    (4, "$(({ x: $a, y: $n })¦({ y: $n, x: $a })¦({ ...$o, z: $a })¦({ ...$o })¦({ y: 1, ...$o })¦new Point@($n, $a))"),
    (3, "$([$n, $n]¦[$a, , $n]¦[...$A].slice(0, 4)¦new Array($n & 3))"),
    (2, "$A.$(pop()¦shift()¦at($n)¦slice($i)¦slice($n, $n)¦slice())"),
    (2, "$A.$(map¦filter¦find¦findIndex)(($x) => $*$F$?$a)"),
    (5, "$f($n, $n, $a)"),
    (2, "$f($(¦$n¦$n, $n, $a, $a))"),
    (4, "$f.$(call($o, $n, $n, $a)¦apply($o, [$n, $n, $a])¦bind($o, $n)($n, $a))"),
    (1, "$(Reflect.apply($f, $o, [$n, $n])¦$f(...[$n, $n], $a)¦$f($n, ...[$n$(¦, $a¦, , $a)]))"),
    (3, "forward@($f)($n, $n, $a)"),
    (2, "($b ? $f : $f)($n, $n, $a)"),
    (4, "$o.method($n)"),
    (2, "callback@($n)"),
    (3, "new $K($n, $a)$(¦.$k¦.method($n)¦.hidden)"),
    (1, "$g($n, $n).next().value"),
    (1, "$g($n, $n).$k"),
    (3, "arguments[$i]"),
    (1, "this?.$k"),
    (2, "$(table@.get($n & 7)¦table@.get($a)¦table@.has($n)¦table@.size)"),
    (2, "$o[$('x'¦'y'¦'method'¦'length') + $(''¦''¦$s)]"),
    (1, "Object.keys($($o¦$A)).length"),
    (1, "$f.apply($o, $A)"),
    (2, "$f(...$A)"),
    (1, "[].slice.call(arguments$(¦, 1¦, 3))"),
    (1, "Object.create($(base@¦null))$(¦.$k)"),
    (1, "({ ...$($A¦{ ...$A, x: 1 }), [$i]: $a })"),
    (2, "$(chain@¦chain@.next)?.$(next¦part¦size¦part.area($n))"),
    (1, "$(new Link@($n & 7, chain@)¦({ size: $n, part: chain@.part })¦new Part@($n & 7))$(¦.size¦.part?.size)"),
    (2, "$(pattern@¦/(a)(b)?/¦/(?<digit>7)|x/g).exec($($s¦$s¦$a))"),
    (
        3,
        "$(({ ...$o, ...$($o¦$a) })¦Object.assign($({}¦{ y: 1 }¦new Point@(1, 2)¦Object.create(base@)), $o, $($o¦$a)))",
    ),
    (2, "Object.freeze($({ x: $a, y: $n }¦{ ...$o }¦new Point@($n, $a)¦[$n]))"),
    (1, "Reflect.get($o, $('$k'¦$s)$(¦, $o))"),
    (1, "$($s.split($(''¦'b'¦/[a-]/))¦$A.$(toReversed()¦with(0, $a)¦concat($a))¦[...$(set@¦table@.keys())])"),
    (3, "$($A¦$A¦$s¦$T)[($n & 3) - $(1¦2)]"),
    (2, "$(typeof absent@¦globalThis.absent@¦$o[$($b¦$V == null ? $V : -1)])"),
    (2, "$($A¦match@).$(findLast¦findLastIndex¦map¦filter)(function ($x) { $*$M$?return $a; }$.$(¦, $o))"),
    (1, "$($A¦match@).reduceRight((item, $x) => $*$F$?$a$.$(¦, $n))"),
    (2, "$($A¦set@¦table@¦$s¦match@)[Symbol.iterator]().next()$(¦.value¦.done)"),
    (1, "$(new Map().set($n, $a).size¦new Set().add($a).has($a)¦cut([$s, $n & 255, $($s¦$n)].join($(¦''¦$s))))"),
    (2, "(([$(¦, )first, second]) => first ?? second)($(match@¦$A))"),
    (1, "$((() => 0)¦(function (x, y) {})¦$f.bind(null)¦[]¦/a/).$(name¦length¦prototype?.x¦lastIndex)"),
    (2, "$(crowd@[$n & 7].x¦(crowd@[$n & 7].x = $a)¦($b ? crowd@[$n & 7] : $($A¦$s¦$T)).length)"),
    (2, "((key) => $(crowd@[$n & 7][key]¦(crowd@[$n & 7][key] = $n)))($! ? $a : '$(x¦z¦length)')"),
    (1, "($b ? crowd@[$n & 7] : $($s¦$n¦$b)).$k"),
    (
        1,
        "$([...$A].splice($i, $i$(¦, $a¦, $n, $a))¦[$n].concat($A, $($o¦$a)).slice(0, 9)¦Object.assign({}, { ...$A }))",
    ),
    (6, "(yield $a)"),
    (1, "see($a)"),
];

pub const STATEMENTS: Table = &[
    (14, "$N $(=¦=¦=¦+=¦-=¦*=¦|=¦^=¦>>>=¦%=) $n;"),
    (6, "$V = $a;"),
    (12, "see($($a¦$n¦$V¦$N));"),
    (7, "$o.$k = $a;"),
    (2, "$o.$k $(-=¦|=¦??=) $n;"),
    (1, "if (typeof $V === 'object') Object($V).$k = $a;"),
    (5, "$A[$i] = $($n¦$n¦$a);"),
    (5, "$T[$i] $(=¦=¦+=) $n;"),
    (2, "view@.$(setInt8¦setUint16¦setInt32¦setFloat32¦setFloat64)($n & 7, $n || 0$(¦, true¦, $b));"),
    (2, "if (ints@.length + mixed@.length < 24) $(ints@¦mixed@).push($($n¦$a));"),
    (1, "table@.set($n & 7, $a);"),
    (3, "$(big@ = BigInt.$(asIntN¦asUintN)(64, $B)¦big@++¦--big@¦longs@[$n & 3] $(=¦+=¦*=) $B¦see($B));"),
    (
        1,
        "for (let turn = 0; turn < 300; turn++) count@ = ('$k' in crowd@[turn & 7]) + Object.hasOwn(crowd@[turn & 7], 'k1');",
    ),
    (
        2,
        "for (let turn = 0, list = [...$(crowd@¦mixed@¦names@)]; turn < list.length; turn++) { see(typeof list[turn]); if ($b) list.pop(); }",
    ),
    (
        2,
        "{ let at = $! ? $(2147483647¦-2147483647) : $i; see($(ints@¦doubles@¦$T)[$(++at¦at + ($i & 3)¦at + at)]); see(at); }",
    ),
    (1, "for (const table of [sparse@, $o, { __proto__: $o }]) { table[names@[$n & 7]] = $a; delete sparse@.y; }"),
    (2, "{ const $x = names@[$n & 7]; $o[$x] = $a; see($o[names@[$n & 7]]); }"),
    (2, "{ const $x = {}, from = $o; for (const key of names@) if ($b) $x[key] = from[key]; see($x); }"),
    (
        4,
        "chain@.$(size = $n & 255¦size++¦weight $(=¦+=) $n¦part.size = $! ? $a : $n | 0¦part = $! ? $a : new Part@($n & 7));",
    ),
    (2, "chain@.next = $! ? $a : $b ? null : new Link@($n & 7, $(null¦undefined¦new Link@(1, null)));"),
    (
        4,
        "for (let $x = $(chain@¦chain@.next), turn = 0; $(¦$x != null && ¦$x && )turn < 4; $x = $x.next, turn++) {\n$*$?see($x.$(size + 1¦weight¦part.size¦part.area(turn)));\n$L}",
    ),
    (
        2,
        "for (let $x = 0, maybe = $b ? $(null¦$n¦plain@) : chain@; $x < (maybe === chain@ ? 3 : $! ? 1 : 0); $x++) {\n$*$#see(maybe.part.size);\n$L}",
    ),
    (
        3,
        "later((async (then) => { for (let $x = 0; $x < 2; $x++) try {\n$*$F$#$Sconst value = await $($a¦$n¦Promise.$(resolve¦reject)($n)¦(async () => $n)()); tick@ = then; see(value);\n$S} catch (error) { see(caught(error)); } })(tick@));",
    ),
    (
        4,
        "{ let turn = 0; for (const $x of $(set@¦set@.entries()¦table@¦table@.keys()¦table@.values())) {\n$*$?see($x); if (++turn > 5) break;\n$(¦if ($b) set@.delete($n & 7), set@.add($n & 7);¦if ($b) table@.delete($n & 7), table@.set($n & 7, turn);¦if ($!) $(set@¦table@).clear();)\n$L} }",
    ),
    (1, "{ const $x = $(set@.values()¦table@.entries()); see($x.next());\n$Ssee($x.next()); see($x.next().done); }"),
    (
        4,
        "for (let $x = 0, from = $i, to = $i; $x < 3; $x++) {\n$*$#$(grid@[to][$x]¦ints@[$x]¦doubles@[$x]¦$N) = grid@[from][$x] $(+¦*) $(2¦0.5¦$n);\n$(¦¦$L)}",
    ),
    (
        2,
        "{ const $x = [$n, $a]; $x.push($n$(¦, $a¦, $n, $a)); $(¦$x.length = $n & 7;¦$x.shift();¦$x.unshift($a);) held@ = $x;\n$Ssee($x[$i]); }",
    ),
    (1, "pattern@.lastIndex = $($i¦$a);"),
    (1, "sparse@[($n & 3) * 1e6] $(=¦|=) $n;"),
    (1, "{ const $x = typeof $a; see($x === '$(object¦function¦number)' || $x == 'string'); }"),
    (2, "{ const $x = set@.has($n & 7); set@.add($n & 7); $N = $n; see($x); see(set@.size); }"),
    (2, "$o[$b ? 'x' : $b ? 'y' : 'z'] = $a;"),
    (1, "$o[names@[$n & 7] + $(''¦'s'¦names@[$n & 1])] $(=¦??=) $a;"),
    (
        2,
        "{ let $x = $s, kept = ''; for (let turn = 0; turn < 24; turn++) { $x += turn === 18 ? $s : $('ab'¦turn¦'€'); if (turn === 20) kept = $x; }\nsee(kept + $s); see($x + $s); see($x[$i]); see({ [$x]: 1 }[kept + $x.slice(kept.length)]); }",
    ),
    (
        3,
        "{ const $x = $($g($n, $n)¦relay@($g($n, $n))¦relay@(relay@($($g($n, $n)¦$A)))); for (let turn = 0; turn < 4; turn++) {\n$*see($! && turn > 1 ? $x.$(next¦return¦throw)($n) : $x.next($n));\n} }",
    ),
    (
        1,
        "{ const $x = ($n $(<¦===) $n ? (n) => n > 2 : (n) => n === 1 || n !== n); if ($x($n) $(&&¦||) !$x($n)) {\n$S} }",
    ),
    (
        2,
        "{ let turn = 0; for (const [key, $x] of $(table@¦$A.entries()¦set@.entries()¦($! ? [[1, 2]].values() : table@))) {\nif (++turn > 6) break;\n$*$?see(key);\n$L} }",
    ),
    (
        2,
        "{ const $x = $((n) => n¦function (n) { return n; }¦callback@.bind(null, 1)); $x.x = $n; $x.y = $a; if ($b) see($x.length); if ($!) delete $x.x; see($x.y); see(Object.keys($x)); }",
    ),
    (8, "if ($b) {\n$S}"),
    (5, "if ($b) {\n$S} else {\n$S}"),
    (10, "for ($(let¦let¦var) $x = 0; $x $(<¦<=) $c; $x$(++¦++¦ += 2)) {\n$#$L}"),
    (2, "for (let $x = $c; $x $(>¦>=) 0; $x--) {\n$#$L}"),
    (1, "for (let $x = $(2147483640¦-2147483655), end = $x + $c; $x < end; $x++) {\n$L$N = $x;\n}"),
    (
        3,
        "for (let $x = 0, list = $($A¦$T); $x $(<¦<¦<=) list.length && $x < 9; $x++) {\n$*$#see(list[$x$(¦¦ + 1¦ - 1)]);\n$L}",
    ),
    (2, "{ let $x = 0; while ($x++ < $c) {\n$#$L} }"),
    (1, "{ let $x = 0; do {\n$*$#$L} while (++$x < 6 && $b); }"),
    (3, "for (let $x of $($A¦$A¦$T¦$T¦[$a, $a]¦'ab€😀'¦table@.keys()¦$A.values()¦$s¦longs@)) {\n$*$?$L}"),
    (3, "for (let $x of $g($n, $n)) {\n$*$?$L}"),
    (1, "for (let $x in $(plain@¦point@¦holey@)) {\nif ($x > 20) break;\n$*$?see($x);\n$N = $n;\n}"),
    (
        2,
        "{ const $x = $o; for (const key in $x) { if ($(true¦$x.hasOwnProperty(key)¦key in plain@)) $V = $x[key]; see(key);\nif ($!) delete $x.$k; } }",
    ),
    (
        5,
        "{ const $x = $(($! ? $a : $o)¦($b ? $A : $s)¦$V); for (let turn = 0; turn < 3; turn++) {\n$*$?if ($(typeof $x !== 'string'¦!Array.isArray($x)¦typeof $x !== 'object' || !$x¦!($x instanceof Point@)¦$x == null || $b)) break;\n$V = $x$(.length¦.$k¦[1]¦[turn]);\n$L} }",
    ),
    (
        3,
        "for (let $x = $(0¦1¦$n & 3), end = $A.length; $x < end && $x < 9; $x++) {\n$*$#$A[$x] = $A[$x$(¦ - 1)] $(-¦|¦*) $n;\n$L}",
    ),
    (2, "for (let $x = $($A¦$T).length$(¦ - 1); $x >= 0; $x -= 2) {\n$*$#see($($A¦$T)[$x]);\n$L}"),
    (
        3,
        "{ const $x = $({ x: 0, y: $n }¦new Point@(1, $n)¦[0, $n]); for (let turn = 0; turn < 3; turn++) {\n$*if ($b) $x$(.x¦.z¦[0]) = $a; else $x$(.y¦[1]) -= $n;\n$Sif ($!) see({ ...$x }); } see($x$(.x¦.y¦[0]¦[1])); }",
    ),
    (
        2,
        "{ let $x = { x: $n }; const first = $x; for (let turn = 0; turn < 3; turn++) {\n$*if ($b) $x = { x: $x.x - $n, y: first }; first.x--;\n$S} see($x.x); see($x === first); }",
    ),
    (2, "{ const $x = [$n]; $x.push($a);\n$Sif ($b) $x.$(pop()¦push($n)¦length = 1); see($x[1]); see($x.length); }"),
    (
        2,
        "{ const $x = { x: $n }; try { $x.x = $n; see($a); $x.x = $a; see(+sly@); $x.y = 1; } catch { see($x); } see($x.x); }",
    ),
    (
        2,
        "see((function ($x, other) {\n$M$=$(¦const bump = () => $x++; bump();\n)$Sreturn $(arguments[0]¦callback@.apply(this, arguments)¦Math.max(...arguments)¦arguments.length - $x); })($.$($n¦$n, $n¦$n, $n, $n)));",
    ),
    (
        2,
        "see(((first, ...$x) => {\n$F$Sreturn $($x[$i]¦$x.length¦callback@(...$x)¦new Point@(...$x)¦($! ? $x : first)); })($.$a$(¦, $n¦, $n, $n)));",
    ),
    (2, "$A.forEach(($x) => {\n$*$F$?$S});"),
    (4, "if ($b) $(break¦continue);"),
    (
        1,
        "$x: for (let $x = 0; $x < $c; $x++) for (let inner = 0; inner < 2; inner++) {\n$#$Lif ($b) $(break¦continue) $x;\n}",
    ),
    (2, "switch ($($n & 3¦$a)) {\ncase 0: $Scase 1: $Sbreak;\ncase $(2¦'a'¦$n): $Sdefault: $S}"),
    (4, "try {\n$Sif ($b) throw $a;\n$S} catch ($x) {\n$x = see(caught($x));\n$?$S}"),
    (3, "try {\n$S} finally {\n$S}"),
    (3, "if ($b) return $a;"),
    (4, "{ let $x = $n;\n$=$Ssee($x); }"),
    (2, "{ const $x = $n & 7;\n$#$S}"),
    (3, "{ let $x = { x: $n, y: $a };\n$S$x.$(x¦y¦z) = $a;\n$Ssee($x.x); if ($!) see($x); }"),
    (1, "{ const $x = { x: $n }, outer = { inner: $x, y: [$x, $n] }; $x.y = outer;\n$Sif ($!) see(outer); }"),
    (3, "{ let $x = $n; const step = () => $x $(+=¦^=) 3;\n$=$Ssee(step()); }"),
    (2, "{ let $x = $n; callback@ = (n) => $x $(+¦*¦-=) n;\n$=$S}"),
    (2, "(function ($x) {\n$M$=$S}).call($.$o, $n, $a);"),
    (2, "$([$V, $V = $a] = $A¦({ x: $V, y: $V = $a } = $o)¦[$N, $N] = [$n, $n]);"),
    (2, "arguments[$(0¦1)] = $n;"),
    (2, "see($f.apply(this, arguments));"),
    (1, "with ($o) {\nsee(typeof x);\n$S}"),
    (1, "if ($!) eval('$N = 1.5');"),
    (1, "if ($!) { see($x); let $x; }"),
    (3, "yield* $([$n, $a]¦$g($n, $n));"),
];

/// Statements that break what optimized code may have assumed about the program's own objects.
pub const UPHEAVALS: Table = &[
    (3, "$o.$k = $(1.5¦'text'¦sly@¦undefined);"),
    (
        4,
        "{ const target = $(chain@¦chain@.part¦Object(chain@.next)), key = '$(size¦weight¦part¦next)', value = $(0.5¦-0¦'text'¦null¦sly@¦point@); $(target[key] = value¦Object.assign(target, { [key]: value })¦Reflect.set(target, key, value)¦Reflect.defineProperty(target, key, { value })¦delete target[key]¦Object.freeze(target)); }",
    ),
    (
        2,
        "$(chain@.part.extra = 1¦Object.setPrototypeOf(chain@.part, point@)¦chain@.next = new Link@($a, $a)¦chain@ = { ...chain@, size: $a });",
    ),
    (3, "grid@[$(0¦1¦2)] = $(grid@¦grid@[0]¦ints@¦holey@¦words@¦[0.5, 1, 2]¦7¦'abc');"),
    (1, "$(delete grid@[1]¦grid@.length = 1¦grid@.fill(1)¦Object.freeze(grid@[0]));"),
    (1, "$(pattern@.exec = () => ($(null¦[1]))¦Object.freeze(pattern@)¦pattern@.compile('b', 'y'));"),
    (1, "for (let key = 8; key < 40; key++) set@.add(key), table@.set(key, 0), set@.delete(key), table@.delete(key);"),
    (2, "$($A[-1] = $n¦globalThis.absent@ = $n¦delete globalThis.absent@¦match@[Symbol.iterator] = [].keys);"),
    (2, "delete $o.$k;"),
    (3, "$(Point@.prototype¦base@¦$o).method = function (n) { return n $(+¦*¦-) $(2¦0.5); };"),
    (2, "$(Point@.prototype¦base@).$k = $n;"),
    (2, "Object.setPrototypeOf($(plain@¦child@¦point@), { z: $n, method: (n) => -n });"),
    (2, "Reflect.setPrototypeOf($(base@¦guarded@), $(Point@.prototype¦Link@.prototype¦[]¦new Proxy(point@, {})¦{}));"),
    (
        2,
        "Reflect.defineProperty($($o¦base@), '$k', { get() { return ++count@; }, set(v) { see(v); }, configurable: true });",
    ),
    (1, "Reflect.defineProperty($($o¦base@), '$k', { value: $n, writable: false });"),
    (1, "Object.$(freeze¦seal¦preventExtensions)($(plain@¦point@¦child@¦$A));"),
    (1, "Point@.prototype = { method: (n) => n + 9, z: 4 };"),
    (
        1,
        "relay@.prototype = $(null¦{ __proto__: relay@.prototype, x: 1 }¦{ __proto__: relay@.prototype, next: (value) => ({ value }) });",
    ),
    (3, "$A$(.length = 0¦.length = 2¦.length = 9¦[1] = 0.5¦[2] = 'text'¦[12] = 1);"),
    (1, "delete $A[$i];"),
    (1, "Object.setPrototypeOf($A, [7, 8, 9, 10, 11, 12]);"),
    (2, "resizable@.resize($(0¦4¦10¦32));"),
    (2, "callback@ = $(Math.abs¦(n) => n + 0.5¦() => count@++);"),
    (3, "$(count@¦scale@) = $(0.5¦-0¦2147483647¦undefined¦7);"),
    (2, "$(plain@ = { y: 1, x: 2, method: Math.sign }¦ints@ = [0.5, 2]¦words@ = new Uint32Array([1, 4e9]));"),
    (
        3,
        "effect@ = () => { $(ints@.length = 1¦delete point@.x¦plain@.x = 'x'¦resizable@.resize(2)¦scale@ += 0.25¦throw 1); };",
    ),
];

/// Like [`UPHEAVALS`], for the built-ins. [`RESTORE_BUILT_INS`] undoes them.
pub const TAMPERING: Table = &[
    (3, "$(Array¦Object).prototype[$(1¦3¦5)] = 77;"),
    (2, "Array.prototype[Symbol.iterator] = function* () { yield 5; yield this[0]; };"),
    (2, "Math.$(floor¦abs¦max) = (n) => n + 1;"),
    (1, "$A.constructor = { [Symbol.species]: Object };"),
    (3, "$(words@.buffer¦longs@.buffer¦floats@.buffer¦resizable@¦view@.buffer).transfer();"),
];

pub const SAVE_BUILT_INS: &str = "const saved@ = [Math.floor, Math.abs, Math.max];\n";

pub const RESTORE_BUILT_INS: &str = "\
Array.prototype[Symbol.iterator] = Array.prototype.values;
[Math.floor, Math.abs, Math.max] = saved@;
for (const index of [1, 3, 5]) delete Object.prototype[index];
Array.prototype.length = 0;
";

/// What every program starts with. `sly`, `guarded` and `proxy` call `effect` from inside other operations.
pub const SETUP: &[&str] = &[
    "$(var¦let) count@ = 0, scale@ = $(3¦7¦0.5), held@, tick@ = 0;",
    "$(var¦let) effect@ = () => {}, callback@ = (n) => n + 1;",
    "const forward@ = (f) => $(function () { return f.apply(this, arguments); }¦(...rest) => f(...rest));",
    "function Point@(x, y) { this.x = x; this.y = y; }",
    "function* relay@(inner) { try { return see(yield* inner); } finally { effect@(); } }",
    "Point@.prototype.method = function (n) { return this.x - n; };",
    "const base@ = { z: 5, method(n) { return n ^ this.z; } };",
    "$(var¦let) plain@ = { x: 1, y: 2.5, method: (n) => n * 2 };",
    "const point@ = new Point@(3, 4), child@ = { __proto__: base@, x: 6 };",
    // A global may come to hold `sly` itself. Converting it here would recurse to a depth that differs between tiers.
    "const sly@ = { valueOf() { if (count@ === sly@) count@ = 0; if (scale@ !== sly@) effect@(); return count@++ & 7; } };",
    "const guarded@ = { __proto__: base@, get x() { effect@(); return scale@; }, set x(v) { effect@(); held@ = v; } };",
    "const proxy@ = new Proxy({ __proto__: base@, x: 8 }, { get(target, key) { effect@(); return target[key]; } });",
    "$(var¦let) ints@ = [1, 2, 3, 4], doubles@ = [0.5, -0, 3, NaN], holey@ = [1, , 3, , 5], mixed@ = ['a', 2, null, sly@];",
    "$(var¦let) words@ = new $(Int32¦Uint32¦Int16¦Uint16)Array([1, -2, 3, 2e9, 5, 6, 7, 8]);",
    "const bytes@ = new $(Int8¦Uint8¦Uint8Clamped)Array(8), floats@ = new $(Float32¦Float64)Array([0.1, -0, 2, 3]);",
    "const resizable@ = new ArrayBuffer(16, { maxByteLength: 32 }), tracking@ = new Int16Array(resizable@$(¦, 2¦, 2, 4));",
    "const view@ = new DataView($(new ArrayBuffer(16)¦new ArrayBuffer(16), 3¦resizable@¦resizable@, 1, 12)), table@ = new Map([[1, 2]]);",
    "function scaled@(factor, modulus) { let sum = 1; for (let i = 0; i < 60; i++) sum = (factor * (sum + i)) $(%¦/) modulus; return sum; }",
    "function Part@(size) { this.size = size; this.weight = size / 2; }",
    "Part@.prototype.area = function (n) { return this.size * n; };",
    "function Link@(size, next) { this.size = size; this.weight = 0.5; this.part = new Part@(size); this.next = next; }",
    "$(var¦let) chain@ = new Link@(1, new Link@(2, new Link@(3, null)));",
    "const grid@ = [[1, 2, 3], [4, 5, 6], [$(7¦0.5), 8, 9], [0, 0, 0]], pattern@ = /$(a¦(a)|7¦[a-x]*)/$(¦g¦y);",
    "const set@ = new Set([3, 1, 6]), match@ = /(a)(x)?(b)/.exec('ab');",
    "$(var¦let) big@ = $(3n¦(-9n)¦0x8000000000000001n); const longs@ = new $(BigInt64¦BigUint64)Array([1n, -2n, 1n << 40n, 9n]);",
    "const crowd@ = [0, 1, 2, 3, 4, 5, 6, 7].map((length) => ({ __proto__: length < 6 ? { __proto__: guarded@ } : base@, ['k' + length]: 1, length }));",
    "const names@ = ['x', 'y', 'z', 'w', 'x', 'y', 'v', 'u'], sparse@ = {};",
];

pub const SEE_STATE: &str = "see([count@, scale@, held@, plain@, point@, ints@, doubles@, holey@, words@, bytes@, floats@, big@, longs@, sparse@, chain@, grid@, pattern@.lastIndex, [...set@]]);";

pub const OBJECTS: &str =
    "$(plain@¦plain@¦point@¦point@¦child@¦guarded@¦$(proxy@¦($b ? plain@ : point@)¦($! ? child@ : point@)))";
pub const ARRAYS: &str = "$(ints@¦ints@¦doubles@¦holey@¦mixed@¦$(ints@¦($b ? ints@ : doubles@)¦($! ? holey@ : ints@)))";
pub const TYPED_ARRAYS: &str = "$(words@¦words@¦bytes@¦floats@¦$(tracking@¦($b ? words@ : floats@)))";
pub const KEYS: &str = "$(x¦x¦y¦z)";

pub const CLASS: &str = "class $x extends $(Point@¦Point@¦$K) {
#secret = 1;
constructor(a, b) {\n$Fsuper(a, b);\nthis.#secret = $(a¦a - $n);\n$(¦if ($b) this.z = b;¦if ($!) return plain@;)\n}
get hidden() { return this.#secret++; }
method(n) { return super.method(n) - this.#secret; }
}";
