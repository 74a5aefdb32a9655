// Flags: --allow-natives-syntax
// What optimized code computes in line, or asks Rust for without a full call, is what the interpreter gives, also for
// operands unlike those that it was warmed up with.
const log = [];
const noisy = { valueOf: () => (log.push("valueOf"), 1), toString: () => (log.push("toString"), "b") };
const rope = "a string that is long enough ".repeat(2) + "to be a rope";
const ODD = [
  undefined, null, true, -0, -1, 1.5, NaN, 2 ** 53, "", "ab", "a\u{1F600}", "\uD83D", rope, 5n, -(3n ** 90n),
  Symbol.iterator, noisy, [1], () => {}, Object.freeze({ a: 1 }), new Proxy({ a: 1 }, { has: () => !log.push("has") }),
  { get a() { return log.push("get"); }, get [Symbol.toStringTag]() { return `${log.push("tag")}`; } },
  new Uint8Array(2), new Map(),
];

function outcome(f, operands) {
  log.length = 0;
  try {
    return [f(...operands), ...log];
  } catch (error) {
    return [error.name, error.message, ...log];
  }
}

let copies = 0;
function check(expression, ...usual) {
  const make = () => new Function("a", "b", "c", `return ${expression}; // ${copies++}`);
  const reference = make();
  %NeverOptimizeFunction(reference);
  usual.forEach((_, position) => {
    // One function meets the odd operands in turn, and so is compiled with each number of failures behind it.
    const f = make();
    for (const odd of ODD) {
      %PrepareFunctionForOptimization(f);
      f(...usual);
      f(...usual);
      %OptimizeFunctionOnNextCall(f);
      for (const operands of [usual, usual.with(position, odd)]) {
        assertEquals(outcome(reference, operands), outcome(f, operands), expression);
      }
    }
  });
}

check("''.slice.call(a, b, c)", "abcdef", 1, 3);
check("[a.indexOf(b), a.padStart(5, b)]", "abc", "b");
check("[a.startsWith('ab', b), a.endsWith('b')]", "abab", 2);
check("a.codePointAt(b)", "a\u{1F600}", 1);
check("[String(a), Number(a), Boolean(a), typeof a, `${a}`]", 7);
check("[Math.sign(a), Math.hypot(a, 4), Number.isSafeInteger(a), Math.random() < 1]", 3);
check("[/a/g.test(a), /a/g.exec(a), /a/ === /a/]", "banana");
check("[Math.max(0, ...[a, 2]), Array.of(...[, a]), Array.of(...[]), ((...rest) => rest)(...[a, a])]", 3);
check("(255).toString(a)", 16);
check("[Object.prototype.toString.call(a), Object.isFrozen(a), Object.is(a, a), Object.keys(a)]", { a: 1 });
check("[a[b], a[b + 'x'], b in a, Object.hasOwn(a, b)]", { a: 1 }, "a");
check("[a + b, a == b, a < b]", "text", 1);
check("[a * b - a, a % b, a >= b, BigInt.asUintN(64, a ^ b)]", 3n ** 50n, 7n ** 30n);
check("((kind) => [kind === 'object', kind == 'function', 'undefined' !== kind, kind === 'text', kind])(typeof a)", 7);
check("[Array.of.apply(null, a), Reflect.apply(Array.of, null, [b, a.length])]", [1, 2], 3);
check("[Array.of.apply(null, [a, , b]), Math.max.apply(null, [b, 2])]", 1, 3);
check("function (x, y) { 'use strict'; return [this, x, y]; }.bind(a, b)(c)", 1, 2, 3);
check("((bound) => [bound.name, bound.length, new bound().x])(function f(x, y) { this.x = x; }.bind(null, a))", 1);
check("[Object.getPrototypeOf(Object.create(Array.prototype)) === Array.prototype, a in Object.create(null)]", "a");
check("(function () { 'use strict'; return [[].slice.call(arguments, 1), [].slice.call(arguments, 5)]; })(a, b)", 1, 2);
check("[Reflect.has(a, b), [...new Set(a)], [...a]]", Object.freeze([1, 1]), "length");
check("[a.slice(b), a.slice(b, c), a.substring(b), a.substring(b, c), a.substring(c, b)]", rope, 2, 30);
check("[a.slice(b, c), a.slice(-c, -b), a.substring(b, b + 1), a.slice(0, a.length)]", "ab€def", 1, 3);
check("[parseInt(a), parseInt(a, b), Number.parseInt(a, 10)]", 12, 10);
check("[Math.max(...a), Math.min(...a), Array.of(...a), Math.max(b, 3, 1, 9), Math.min(4, b, 8)]", [3, 1, 2], 5);
check("((object) => ((object[a + b] = c), [object, object[a + b], object[b + a]]))({})", "on", "Click", 1);
check("((matches) => (matches(a) && !matches(b) ? 1 : matches(c) ? 2 : 3))((x) => x === 1 || x > 5)", 1, 2, 7);
check("[Object.is(a, b), Object.is(a, -0), Object.is(NaN, a)]", 1, 1);
check("[Reflect.get(a, b), Reflect.has(a, b), b in a, Object.hasOwn(a, b)]", { a: 1 }, "a");
check("[a < b, a == b]", "1", 2);
check("ArrayBuffer.isView(a)", new Uint8Array(1));
check("[a.byteOffset, a.byteLength]", new DataView(new ArrayBuffer(8), 2));
check("((list) => [list.push(a, b, c), list])([1])", 1, 2, 3);
check("((list) => ((list.length = a), list.length > 9 || [list, 1 in list]))([1, 2, 3])", 1);
check("((re) => ((re.lastIndex = b), [re.test(a), re.lastIndex, re.exec(a), re.lastIndex]))(/(a)n/g)", "banana", 2);
check("((re) => ((re.lastIndex = b), [re.exec(a), re.lastIndex]))(/a/y)", "banana", 1);
check("Object.entries({ ...a, ...b })", { a: 1, b: 2 }, { b: 3, c: 4 });
check("[a[b], a[b - 1], a[b - 2]]", [1, 2], 0);
check("[a[b], a[b - 1]]", "ab", 0);
check("[a[b], a[!b]]", { true: 1, false: 2, null: 3, undefined: 4, 1.5: 5, [-1]: 6, 0: 7 }, true);
check("[[a, b].join(c), [a].join(), [].join(c)]", "x", 120, ", ");
check("[a.lastIndexOf(b), a.lastIndexOf(b, c)]", "a.b.c", ".", 2);
check("[new Map().size, new Set().add(a).size, new Map([[a, b]]).get(a)]", 1, 2);
check("[a.findLast((x) => x < b), a.findLastIndex((x) => x < b), a.reduceRight((x, y) => `${x}${y}`)]", [1, , 3], 2);
check("a.reduceRight((x, y) => [x, y], b)", [1, 2], 3);
check("a.map(function (x) { 'use strict'; return [this, x]; }, b)", [1, 2], 3);
check("[a.filter(Boolean), a.map((x) => x + b)]", /(a)(x)?/.exec("a"), "!");
check("(([, x, y]) => [x, y])(a)", /(a)(b)/.exec("ab"));
check("((it) => [it.next(), it.next(), it.next()])(a[Symbol.iterator]())", new Map([[1, 2]]));
check("[].values().next.call(b ? [a].values() : a)", 1, true);
check("[isNaN(a), isFinite(a)]", "12");
check("[a.indexOf(b, c), a.includes(b, c)]", [1, 2, 1], 1, 1);
