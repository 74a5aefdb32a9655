// Element trees made and compared.
function run(n) {
  let s = 0;
  const h = (tag, props, ...children) => ({ tag, props: props ?? {}, children: children.flat() });
  const view = (k) =>
    h(
      "ul",
      { id: "list" },
      [0, 1, 2].map((j) => h("li", { key: j, active: j === k }, `item ${j}`)),
    );
  const diff = (a, b) =>
    typeof a === "string"
      ? +(a !== b)
      : Object.entries(a.props).filter(([k, v]) => b.props[k] !== v).length +
        a.children.reduce((t, c, j) => t + diff(c, b.children[j]), 0);
  for (let i = 0; i < n; i++) {
    s += diff(view(i % 3), view(1));
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(20000));
