// `Object.assign`, spread and `Object.freeze` remember what they did to objects of one shape. They still do what the
// objects in hand ask for.
const often = (f) => [f(), f(), f()].at(-1);

const base = {};
const merge = (source = { b: 2, c: 3 }) => Object.assign({ __proto__: base, a: 1, b: 0 }, source);
assertEquals([["a", 1], ["b", 2], ["c", 3]], Object.entries(often(merge)));

const stored = [];
Object.defineProperty(base, "c", { set: (value) => stored.push(value), configurable: true });
assertEquals(["a", "b"], Object.keys(merge()));
assertEquals([3], stored);
// Spread defines, and so asks no prototype.
assertEquals(["a", "c"], Object.keys(often(() => ({ __proto__: base, a: 1, ...{ c: 3 } }))));

Object.defineProperty(base, "c", { value: 0, writable: false });
assertThrows(merge, TypeError);
delete base.c;
assertEquals(3, merge().c);

// The copy of a frozen object is not frozen.
const frozen = often(() => Object.freeze({ b: 2, c: 3 }));
assertTrue(Object.isFrozen(frozen));
for (const copy of [often(() => merge(frozen)), often(() => ({ a: 1, ...frozen }))]) {
  assertEquals({ value: 3, writable: true, enumerable: true, configurable: true }, Object.getOwnPropertyDescriptor(copy, "c"));
}
assertThrows(() => Object.assign(frozen, { b: 2, c: 3 }), TypeError);

// Freezing one object leaves others of its shape alone, and covers elements that its shape does not tell of.
const open = { b: 2, c: 3 };
open.b = 5;
assertEquals(5, open.b);
open[0] = 1;
Object.freeze(open)[0] = 2;
assertEquals(1, open[0]);

// A field that has held only integers takes whatever is copied into it.
for (const value of [0.5, "text", null]) assertEquals(value, merge({ b: value, c: value }).c);

// The copy of a large table is its own, and has only what a spread takes.
const table = Object.create(null);
for (let i = 0; i < 300; i++) table[`key${i}`] = i;
delete table.key5;
table[3] = "element";
const copy = { ...table, key7: "changed", added: true };
assertEquals(Object.prototype, Object.getPrototypeOf(copy));
assertEquals([...Object.keys(table), "added"], Object.keys(copy));
delete copy.key8;
assertEquals([7, 8, undefined], [table.key7, table.key8, table.added]);
assertEquals(["changed", undefined, 299, "element"], [copy.key7, copy.key8, copy.key299, copy[3]]);
Object.defineProperty(table, "key9", { enumerable: false });
assertFalse("key9" in { ...table });
assertEquals({ 0: "a" }, { ...false, ...0, ...1n, ...Symbol(), ..."a" });
