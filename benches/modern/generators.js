// Lazy pipelines of generators over a search tree, with delegation and early exits.
function insert(node, key) {
  if (node === null) return { key, left: null, right: null };
  if (key < node.key) node.left = insert(node.left, key);
  else node.right = insert(node.right, key);
  return node;
}

function* inOrder(node) {
  if (node === null) return;
  yield* inOrder(node.left);
  yield node.key;
  yield* inOrder(node.right);
}

function* pairs(source) {
  let previous;
  for (const value of source) {
    if (previous !== undefined) yield [previous, value];
    previous = value;
  }
}

function* take(count, source) {
  for (const value of source) {
    if (count-- === 0) return;
    yield value;
  }
}

function* randomKeys(seed) {
  for (;;) yield (seed = (seed * 48271) % 2147483647) % 1000003;
}

let widestGaps = 0;
for (let round = 1; round <= 100; round++) {
  let tree = null;
  for (const key of take(4000, randomKeys(round))) tree = insert(tree, key);
  let widest = 0;
  for (const [low, high] of take(3500, pairs(inOrder(tree)))) widest = Math.max(widest, high - low);
  widestGaps += widest;
}
console.log(widestGaps);
