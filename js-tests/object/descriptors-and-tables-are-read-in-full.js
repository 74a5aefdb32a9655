const described = (descriptor) => Object.getOwnPropertyDescriptor(Object.defineProperty({}, "x", descriptor), "x");

assertEquals({ value: undefined, writable: true, enumerable: false, configurable: false }, described({ writable: 1, other: 2 }));
assertThrows(() => described({ get: undefined, value: 1 }), TypeError);
Object.prototype.enumerable = true;
assertTrue(described({ value: 1 }).enumerable);
delete Object.prototype.enumerable;

// Elements alone are assigned at once, unless something could tell.
assertEquals({ 0: "a", 2: "c" }, Object.assign({}, { 0: "a", 2: "c" }));
assertEquals(["0", "2"], Object.keys(Object.assign({}, { 0: "a", 2: "c" })));
assertThrows(() => Object.assign(Object.preventExtensions({}), { 0: "a" }), TypeError);
let assigned;
Object.assign(Object.create({ set 0(value) { assigned = value; } }), { 0: "a" });
assertEquals("a", assigned);

// A table that changes while it is listed.
const table = { 0: "zero", gone: 1, get first() { delete this.second; delete this.third; this.third = "again"; return 1; }, second: 2, third: 3 };
delete table.gone;
assertEquals(["zero", 1, "again"], Object.values(table));
