// Sorting is stable, puts undefined and then holes last, and loses no element whatever the comparator does.
let seed = 5;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;

for (const length of [0, 1, 2, 9, 33, 100, 300]) {
  for (const keyOf of [() => random(7), (n) => n >> 2, (n) => -(n >> 1), (n) => n % 40]) {
    const sorted = Array.from({ length }, (_, n) => ({ n, key: keyOf(n) })).sort((a, b) => a.key - b.key);
    assertEquals(length, sorted.length);
    assertTrue(sorted.every((b, i, { [i - 1]: a }) => !a || a.key < b.key || (a.key === b.key && a.n < b.n)));
  }
  const numbers = Array.from({ length }, (_, n) => n);
  assertEquals(numbers, numbers.toSorted(() => random(3) - 1).sort((a, b) => a - b));
}

assertEquals([-1, -10, -2147483648, 0, 1, 10, 100, 2147483647, 9], [10, 9, 1, -1, 0, 2147483647, -10, 100, -2147483648].sort());
assertEquals([0.5, 10, 2, "B", "a", null, "é", "€"], ["€", "a", 2, null, "é", 10, "B", 0.5].sort());
assertEquals({ 0: 1, 1: 2, 2: undefined }, { ...[, undefined, 2, , 1].sort() });

const untouched = [3, 2, 1];
assertThrows(() => untouched.sort(() => null.x), TypeError);
assertEquals([3, 2, 1], untouched);

const emptied = [3, 2, 1];
assertEquals([1, 2, 3], emptied.sort((a, b) => ((emptied.length = 0), a - b)));
