// Flags: --allow-natives-syntax
// A short loop is laid out several times. It may end, or fail a check, in any of the copies.
function hash(items, count) {
  let sum = 0;
  for (let i = 0; i < count; i++) sum = (Math.imul(sum, 31) + items[i]) | 0;
  return sum;
}

function copyOf(f) {
  return new Function(`return ${f}; // ${Math.random()}`)();
}

const reference = copyOf(hash);
%NeverOptimizeFunction(reference);
const ITEMS = [3, 1, 4, 1, 5, 9, 2, 6, 5];
for (let position = 0; position <= ITEMS.length; position++) {
  const f = copyOf(hash);
  %PrepareFunctionForOptimization(f);
  for (let i = 0; i < 3; i++) f(ITEMS, 9);
  %OptimizeFunctionOnNextCall(f);
  assertEquals(reference(ITEMS, position), f(ITEMS, position));
  assertEquals(reference(ITEMS.slice(0, position), 9), f(ITEMS.slice(0, position), 9));
}
