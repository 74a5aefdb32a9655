// Built-in functions share the caches of megamorphic sites, which must follow every change to the prototypes.
const often = (action) => Array.from({ length: 2000 }, action).at(-1);

const parent = {};
const merged = () => Object.assign({ __proto__: parent }, { a: 1, b: 2, c: 3 }, { a: 4, d: 5, e: 6, f: 7 });
assertEquals('{"a":4,"b":2,"c":3,"d":5,"e":6,"f":7}', JSON.stringify(often(merged)));
let seen;
Object.defineProperty(parent, "b", { set: (value) => (seen = value) });
assertEquals(["a", "c", "d", "e", "f"], Object.keys(often(merged)));
assertEquals(2, seen);
Object.defineProperty(parent, "e", { value: 0 });
assertThrows(merged, TypeError);

const base = {};
const child = { __proto__: { __proto__: base } };
const texts = () => [String(child), Object.prototype.toString.call(child), JSON.stringify(child)];
assertEquals(["[object Object]", "[object Object]", "{}"], often(texts));
base[Symbol.toStringTag] = "Tag";
base.toJSON = () => 1;
assertEquals(["[object Tag]", "[object Tag]", "1"], often(texts));
base[Symbol.toPrimitive] = () => "text";
Object.defineProperty(base, Symbol.toStringTag, { get: () => "Got" });
assertEquals(["text", "[object Got]", "1"], often(texts));
Object.setPrototypeOf(Object.getPrototypeOf(child), Object.prototype);
assertEquals(["[object Object]", "[object Object]", "{}"], often(texts));
