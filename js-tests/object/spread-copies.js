// A spread makes plain properties of the enumerable own ones, whatever the source is like.
const plain = { value: 1, writable: true, enumerable: true, configurable: true };
const frozen = { ...Object.freeze({ 0: 1, 2: 3, a: 1 }) };
assertEquals(["0", "2", "a"], Object.keys(frozen));
assertEquals([plain, plain], [0, "a"].map((key) => Object.getOwnPropertyDescriptor(frozen, key)));

const source = { 0: "a", 1: "b", x: 1 };
const copy = { ...source, 2: "c" };
copy[0] = "changed";
assertEquals([{ 0: "a", 1: "b", x: 1 }, { 0: "changed", 1: "b", 2: "c", x: 1 }], [source, copy]);
assertEquals({ 0: "a", 1: "b", 5: "kept", x: 1 }, { 1: "lost", 5: "kept", ...source });
const { 0: first, x, ...rest } = source;
assertEquals(["a", 1, { 1: "b" }], [first, x, rest]);

const table = Object.defineProperty({ a: 1, b: 2, c: 3 }, "hidden", { value: 4 });
delete table.a;
assertEquals(["b", "c"], Reflect.ownKeys({ ...table }));
