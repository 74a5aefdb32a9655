// Equal keys are one key, however each is represented.
const half = 0.5;
const long = "a string that is long enough to be a rope";
const pairs = [
  [3, half * 6],
  [0, -0],
  [NaN, new Float64Array(new BigInt64Array([-1n]).buffer)[0]],
  [2 ** 40, 2 ** 41 * half],
  [10n ** 30n, BigInt("1" + "0".repeat(30))],
  [long + long, long.repeat(2)],
  [long, ("€" + long).slice(1)],
];
for (const padding of [0, 50]) {
  const set = new Set(Array.from({ length: padding }, () => ({})));
  for (const [first, second] of pairs) assertTrue(set.add(first).has(second), String(first));
  for (const [, second] of pairs) set.add(second);
  assertEquals(padding + pairs.length, set.size);
  for (const other of ["3", 3n, {}, null, undefined, false]) assertFalse(set.has(other));
}
assertEquals([0], [...new Set([-0])]);
assertEquals([[0, [-0]]], [...Map.groupBy([-0], (n) => n)]);

const cache = new Map();
assertEquals("outer", cache.getOrInsertComputed(1, () => (cache.set(1, "inner").set(2, "other"), "outer")));
assertEquals("outer", cache.getOrInsert(1, "unused"));
assertEquals([[1, "outer"], [2, "other"]], [...cache]);
