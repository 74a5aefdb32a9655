// Methods that skip holes take time in line with the number of elements, not with the length.
const LAST = 2 ** 32 - 2;
const sparse = () => Object.assign([], { 5: "b", 3e9: "c", [LAST]: "a" });

const indices = [];
sparse().forEach((_, index) => indices.push(index));
assertEquals([5, 3e9, LAST], indices);
assertEquals(LAST, sparse().indexOf("a"));
assertEquals(5, sparse().lastIndexOf("b"));
assertFalse(sparse().includes("z"));
assertTrue(sparse().includes(undefined));
assertEquals("acb", sparse().reduceRight((text, part) => text + part));
assertEquals(["b", "c", "a"], sparse().flat());
assertEquals("bca", sparse().join(""));
assertThrows(() => sparse().join(), RangeError);

assertEquals({ 5: "B", 3e9: "C", [LAST]: "A" }, { ...sparse().map((text) => text.toUpperCase()) });
assertEquals({ 0: "a", 1: "b", 2: "c" }, { ...sparse().sort() });
assertEquals({ 0: "a", [LAST - 3e9]: "c", [LAST - 5]: "b" }, { ...sparse().reverse() });
assertEquals({ [3e9 - 6]: "c", [LAST - 6]: "a" }, { ...sparse().slice(6) });
assertEquals({ ...sparse() }, { ...[].concat(sparse()) });

const moved = sparse();
moved.shift();
moved.splice(0, 2);
moved.unshift("z");
assertEquals({ 0: "z", 3: "b", [3e9 - 2]: "c", [LAST - 2]: "a" }, { ...moved });

const inherits = Object.setPrototypeOf(sparse(), Object.assign([], { 2e9: "p" }));
assertEquals(["b", "p", "c", "a"], inherits.filter(() => true));
assertEquals(2 ** 40, Array.prototype.indexOf.call({ length: 2 ** 53, [2 ** 40]: 1 }, 1));
