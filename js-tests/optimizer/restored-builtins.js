// Flags: --allow-natives-syntax
// Fast paths come back when a built-in is put back or only frozen, and go again when it is replaced again.
function sum(array) {
  let total = 0;
  for (const value of array) total += value;
  return total;
}

const original = Array.prototype[Symbol.iterator];
function* tens() {
  yield 10;
}
function replaceIterator(iterator) {
  Array.prototype[Symbol.iterator] = iterator;
}

for (let round = 0; round < 6; round++) {
  replaceIterator(tens);
  assertEquals(10, sum([1, 2]));
  replaceIterator(original);
  %PrepareFunctionForOptimization(sum);
  for (let i = 0; i < 70; i++) assertEquals(3, sum([1, 2]));
  %OptimizeFunctionOnNextCall(sum);
  assertEquals(3, sum([1, 2]));
}

const exec = RegExp.prototype.exec;
for (let round = 0; round < 4; round++) {
  RegExp.prototype.exec = () => null;
  assertFalse(/a/.test("a"));
  assertEquals("a", "a".replace(/a/, "b"));
  RegExp.prototype.exec = exec;
  for (let i = 0; i < 20; i++) assertEquals("b", "a".replace(/a/, "b"));
}

// A getter that gives the original is not the original.
let reads = 0;
Object.defineProperty(Array.prototype, Symbol.iterator, { get: () => (reads++, original), configurable: true });
for (let i = 0; i < 300; i++) sum([1]);
const counted = reads;
Object.defineProperty(Array.prototype, Symbol.iterator, { value: original });
assertEquals(300, counted);

Object.freeze(Array.prototype);
assertEquals(3, sum([1, 2]));
