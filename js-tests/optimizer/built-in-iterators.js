// Flags: --allow-natives-syntax
// A loop that advances a built-in iterator without a full call takes each step once, whatever happens in between.
function optimized(f, ...args) {
  %PrepareFunctionForOptimization(f);
  for (let i = 0; i < 3; i++) f(...args);
  %OptimizeFunctionOnNextCall(f);
  f(...args);
  return f;
}

const join = optimized((pairs, onPair) => {
  let text = "";
  for (const [key, value] of pairs) {
    text += `${key}=${value + 1} `;
    onPair(key);
  }
  return text;
}, new Map([[1, 2], [3, 4]]), Math.abs);
assertEquals("1=3 a=b1 5=6.5 ", join(new Map([[1, 2], ["a", "b"], [5, 5.5]]), Math.abs));
const growing = new Map([[1, 1], [2, 2]]);
assertEquals("1=2 9=10 ", join(growing, (key) => key === 1 && growing.set(9, 9).delete(2)));
assertEquals("0=8 1=NaN 2=10 ", join([7, , 9].entries(), Math.abs));
assertEquals("1=3 ", join([[1, 2]].values(), Math.abs));
assertEquals("a=b1 ", join((function* () { yield "ab"; })(), Math.abs));

const keep = optimized((pairs) => {
  const kept = [];
  for (const pair of pairs) kept.push(pair);
  return kept;
}, new Set([1, 2]).entries());
assertEquals([["a", "a"], [2, 2]], keep(new Set(["a", 2]).entries()));

const sum = optimized((numbers, onNumber) => {
  let total = 0;
  for (const number of numbers) total += onNumber(number);
  return total;
}, new Int32Array([1, 2]), Math.abs);
assertEquals(2 ** 32, sum(new Uint32Array([1, 2 ** 32 - 1]), Math.abs));
const detached = new Int32Array(4);
assertThrows(() => sum(detached, () => detached.buffer.transfer().byteLength), TypeError);

// A check that fails after a change to a collection must not resume before that change.
const visit = optimized((seen, key, count) => {
  const wasSeen = seen.has(key);
  seen.add(key);
  return [wasSeen, count + 1];
}, new Set(), 1, 1);
assertEquals([false, "a1"], visit(new Set(), 1, "a"));

// Nor may an exit that the stress variant forces repeat a step, or a change to a collection.
const numbered = new Map();
for (const key of new Int16Array(600).keys()) numbered.set(key, numbered.size);
assertEquals(600, [...numbered].filter(([key, number]) => key === number).length);

// Those of arrays and strings are advanced with no call at all.
const collect = (...warmUp) => optimized(new Function("items", "onItem", `
  const kept = [];
  for (const item of items) kept.push(item, onItem(item));
  return kept; // ${Math.random()}`), ...warmUp);
const nothing = () => 0;
assertEquals(["a", 0, "\u{1F600}", 0, "\uD83D", 0, "€", 0], collect("ab", nothing)("a\u{1F600}\uD83D€", nothing));
assertEquals([-1n, 0], collect(new BigInt64Array(2), nothing)(new BigInt64Array([-1n]), nothing));
assertEquals([0, 0, 1, 0], collect(new Uint8Array(2), nothing)(new Uint8Array([7, 8]).keys(), nothing));
const shared = new Uint8Array([1, 2, 3, 4]).values();
assertEquals([1, 2, 3, 4], collect(new Uint8Array(2), nothing)(shared, () => shared.next().value));
assertEquals([], collect(new Uint8Array(2), nothing)(shared, nothing));
const values = (array) => ({ [Symbol.iterator]: () => array.values() });
const changing = [1, 2];
assertEquals([1, 3, 2, 0, 0.5, 0], collect(values([1]), nothing)(values(changing), (item) => (item === 1 ? changing.push(0.5) : 0)));
assertEquals([1, 0, undefined, 0], collect(values([1]), nothing)(values([1, ,]), nothing));
const borrowed = Object.assign([1].values(), { next: new Set().values().next });
assertThrows(() => collect(values([1]), nothing)(borrowed, nothing), TypeError);
