// A search tree whose path is copied on each insertion.
function run(n) {
  let s = 0;
  const node = (key, left, right) => ({
    key,
    left,
    right,
    height: 1 + Math.max(left?.height ?? 0, right?.height ?? 0),
  });
  const insert = (tree, key) =>
    !tree
      ? node(key)
      : key < tree.key
        ? node(tree.key, insert(tree.left, key), tree.right)
        : key > tree.key
          ? node(tree.key, tree.left, insert(tree.right, key))
          : tree;
  let tree;
  for (let i = 0; i < n; i++) {
    tree = insert(tree, (i * 7919) % 20011);
    s += tree.height;
  }
  return s;
}
console.log(run(250000));
