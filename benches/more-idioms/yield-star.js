// A tree walked by delegating generators.
function run(n) {
  let s = 0;
  const build = (d) => d && { value: d, left: build(d - 1), right: build(d - 1) };
  const tree = build(5);
  function* walk(node) {
    if (!node) return;
    yield* walk(node.left);
    yield node.value;
    yield* walk(node.right);
  }
  for (let i = 0; i < n; i++) {
    for (const value of walk(tree)) s += value;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(20000));
