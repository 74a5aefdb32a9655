// Flags: --allow-natives-syntax
// A prototype with elements matters only to the objects that inherit from it, in every tier.
function warm(f, make) {
  %PrepareFunctionForOptimization(f);
  for (let i = 0; i < 3; i++) f(make());
  %OptimizeFunctionOnNextCall(f);
  f(make());
}

Object.create([1]);
Object.setPrototypeOf({}, new Proxy({}, {}));

function fill(array) {
  for (let i = 0; i < 3; i++) array[i] = i;
  array.push(3);
  return array;
}
const readHole = (array) => array[1];
warm(fill, () => new Array(3));
warm(readHole, () => [0, , 2]);
assertEquals([0, 1, 2, 3], fill(new Array(3)));
expectOptimized(fill);

class Guarded extends Array {}
const existing = new Guarded(3);
const stored = [];
Object.defineProperty(Guarded.prototype, 1, { get: () => "inherited", set: (value) => stored.push(value) });
expectOptimized(fill);
assertEquals("inherited", readHole(existing));
fill(existing);
assertEquals([1], stored);
assertFalse(Object.hasOwn(existing, 1));

const readPast = (object) => object[5];
warm(readPast, () => [0]);
Object.prototype[5] = "late";
assertEquals("late", readPast([0]));
assertEquals("late", readPast({ 0: 0 }));
delete Object.prototype[5];
assertEquals(undefined, readPast([0]));
