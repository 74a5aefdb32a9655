// Flags: --allow-natives-syntax
// A sum that is only an index needs no test for overflow, since a wrapped one is out of bounds. The answer must not wrap.

const LARGEST = 2 ** 31 - 1;
const list = [10, 20, 30, 40];

function step(array, index) {
  const value = array[++index];
  return [value, index];
}

const offset = (array, base, index) => array[base + (index & 0x7fffffff)];
const eitherSign = (array, base, index) => array[base + index];

for (const array of [list, Int32Array.from(list)]) {
  for (const f of [step, offset, eitherSign]) {
    %PrepareFunctionForOptimization(f);
    f(array, 0, 1);
    f(array, 1, 1);
    %OptimizeFunctionOnNextCall(f);
  }
  assertEquals([[30, 2], 40, 40], [step(array, 1), offset(array, 1, 2), eitherSign(array, 1, 2)]);
  assertEquals([undefined, LARGEST + 1], step(array, LARGEST));
  assertEquals(undefined, offset(array, LARGEST, LARGEST));
  // This one would wrap to an index that is there.
  assertEquals(undefined, eitherSign(array, -LARGEST, -LARGEST));
}
