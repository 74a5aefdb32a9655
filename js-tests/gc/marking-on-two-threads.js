// Flags: --expose-gc --verify-heap --gc-interval=100000000
// A heap that is large enough for a second thread to help, with cells that it may trace and cells that it must hand over.

const notes = new WeakMap();

/** Each level holds the next in a different way. */
function tree(depth, number) {
  if (depth === 0) return `leaf number ${number}`;
  const halves = [tree(depth - 1, 2 * number), tree(depth - 1, 2 * number + 1)];
  const key = {};
  switch (depth % 5) {
    case 0: return { read() { return this.halves; }, halves };
    case 1: return { read: () => halves };
    case 2: return Object.assign(new Map(halves.entries()), { read() { return [...this.values()]; } });
    case 3: return notes.set(key, halves) && { key, read() { return notes.get(this.key); } };
    default: return { read: Array.of.bind(null, ...halves) };
  }
}

function check(node, depth, number) {
  if (depth === 0) assertTrue(node === `leaf number ${number}`);
  else node.read().forEach((half, index) => check(half, depth - 1, 2 * number + index));
}

// A long list gives the second thread nothing to do for a while.
let list = [tree(12, 1), tree(12, 1)];
for (let i = 0; i < 50_000; i++) list = { list };
const trees = Array.from({ length: 8 }, () => tree(12, 1));
for (let round = 0; round < 3; round++) {
  gc();
  // This would take the place of any cell that was wrongly freed.
  trees[round] = tree(12, 1);
}
while (!Array.isArray(list)) ({ list } = list);
for (const root of [...trees, ...list]) check(root, 12, 1);
