// Flags: --expose-gc
// A short array has its elements in its own cell, until it outgrows that.
const MAKERS = [(a, b) => [a, b], (a, b) => [0, a, b].slice(1), (a, b) => [b, a].toReversed()];
const kept = [];
for (let i = 0; i < 6000; i++) {
  kept.push(MAKERS[i % 3]({ id: i }, `text ${i}`));
  if (i % 1000 === 0) gc();
}
for (const [i, array] of kept.entries()) {
  if (i % 4 === 0) array.push({ id: -i }, i, i, i, i, i, i);
  if (i % 4 === 1) array.unshift(array.shift());
  if (i % 4 === 2) array[0] = { id: i };
  if (i % 1000 === 0) gc();
}
gc();
for (const [i, array] of kept.entries()) {
  assertEquals([i, `text ${i}`, i % 4 === 0 ? -i : undefined], [array[0].id, array[1], array[2]?.id]);
}

// An array on the stack does not keep alive the one before it in memory, which may have grown large.
const refs = [];
const neighbours = Array.from({ length: 40 }, (_, i) => {
  const grown = [i, i, i];
  const neighbour = [i, i, i];
  grown.push(...kept.slice(0, 50));
  refs.push(new WeakRef(grown));
  return neighbour;
});
setTimeout(() => {
  (() => gc())(...neighbours);
  assertTrue(refs.filter((ref) => ref.deref()).length < 10);
});
