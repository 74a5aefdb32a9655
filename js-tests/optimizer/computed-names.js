// Flags: --allow-natives-syntax
// Accesses by many names go through a shared cache, which must follow every change to the objects and their prototypes.
function optimized(f, ...calls) {
  %PrepareFunctionForOptimization(f);
  for (const args of [...calls, ...calls]) f(...args);
  %OptimizeFunctionOnNextCall(f);
  for (const args of [...calls, ...calls]) f(...args);
  return f;
}

const parent = { inherited: 1 };
const make = () => ({ __proto__: parent, a: 2, b: 3 });
const object = make();
const get = optimized((target, key) => target[key], ...["a", "b", "inherited", "absent"].map((key) => [object, key]));
assertEquals([2, 3, 1, undefined], ["a", "b", "inherited", "absent"].map((key) => get(object, key)));
parent.inherited = 4;
parent.absent = 5;
assertEquals([4, 5], [get(object, "inherited"), get(object, "absent")]);
Object.defineProperty(parent, "absent", { get() { return this.a; } });
assertEquals(2, get(object, "absent"));
assertEquals([3, undefined, 1], [get(object, ["b"].join("")), get(object, 0), get("a", "length")]);
assertThrows(() => get(null, "a"), TypeError);

const set = optimized((target, key, value) => { "use strict"; target[key] = value; }, ...["a", "b", "c"].map((key) => [make(), key, 0]));
const filled = make();
for (const key of ["c", "a", "d", "e", "f", "g"]) set(filled, key, key);
assertEquals('{"a":"a","b":3,"c":"c","d":"d","e":"e","f":"f","g":"g"}', JSON.stringify(filled));
let seen;
Object.defineProperty(parent, "c", { set(value) { seen = value; } });
const guarded = make();
set(guarded, "c", 9);
assertEquals([9, false], [seen, Object.hasOwn(guarded, "c")]);
assertThrows(() => set(Object.freeze(make()), "a", 1), TypeError);
set(guarded, "__proto__", null);
assertNull(Object.getPrototypeOf(guarded));
