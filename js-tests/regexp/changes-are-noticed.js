const frozen = Object.freeze(/a/g);
assertThrows(() => frozen.test("a"), TypeError);
assertThrows(() => "a".replace(frozen, ""), TypeError);
assertTrue(Object.freeze(/a/).test("a"));

// Converting `lastIndex` may recompile the pattern.
const recompiled = /a/;
recompiled.lastIndex = { valueOf: () => (recompiled.compile("(b)"), 0) };
assertEquals(["b", "b"], [...recompiled.exec("ab")]);

// A replacer cannot change the search that called it.
const digits = /\d/g;
assertEquals("x-x", "1-2".replace(digits, () => (digits.compile("-"), "x")));

const shadowed = /a/;
assertEquals("b", "a".replace(shadowed, { toString: () => "b" }));
assertEquals("a", "a".replace(shadowed, { toString: () => ((shadowed.exec = () => null), "b") }));

const matches = (subject) => /a/.test(subject);
for (let turn = 0; turn < 100; turn++) assertFalse(matches("b"));
RegExp.prototype.exec = () => ["b"];
assertTrue(matches("b"));
assertEquals("!", "b".replace(/a/, "!"));
