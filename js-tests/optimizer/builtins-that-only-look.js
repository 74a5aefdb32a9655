// Flags: --allow-natives-syntax
// Lookups that optimized code makes without a full call still see every change, and cope with any receiver.
function optimized(f, ...args) {
  %PrepareFunctionForOptimization(f);
  for (let i = 0; i < 3; i++) f(...args);
  %OptimizeFunctionOnNextCall(f);
  f(...args);
  expectOptimized(f);
  return f;
}

const toggle = optimized((map, key) => {
  const before = [map.has(key), map.get(key), map.size];
  if (!map.delete(key)) map.set(key, 7);
  return [...before, map.has(key), map.get(key), map.size];
}, new Map(), 1);
const rope = "a key that is long enough ".repeat(2) + "to be a rope";
assertEquals([false, undefined, 0, true, 7, 1], toggle(new Map(), rope));
assertEquals([true, 5, 1, false, undefined, 0], toggle(new Map([[0, 5]]), -0));

const { get } = WeakMap.prototype;
const weakGet = optimized((map, key) => get.call(map, key), new WeakMap(), {});
assertEquals(3, weakGet(new WeakMap([[get, 3]]), get));
assertThrows(() => weakGet(new Map(), get), TypeError);

for (const [array, wanted, expected] of [
  [[1, 2.5], 2.5, [1, true]],
  [[NaN], NaN, [-1, true]],
  [[1, ,], undefined, [-1, true]],
  [[1n, 2n], 2n, [1, true]],
  [["a", rope + "!"], rope + "!", [1, true]],
  [Object.setPrototypeOf([1, ,], [0, 9]), 9, [1, true]],
]) {
  const search = optimized(new Function("a", "x", `return [a.indexOf(x), a.includes(x)]; // ${wanted}`), [1, 2], 2);
  assertEquals(expected, search(array, wanted));
}

const at = optimized((array, index) => array.at(index), [1, 2], -1);
const indices = [-2147483648, -4, -3, -2, -0, 2, 3, 1.5];
assertEquals([, , "a", , "a", "c", , ,], indices.map((index) => at(["a", , "c"], index)));
