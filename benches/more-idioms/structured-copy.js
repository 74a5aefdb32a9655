// Deep copies by the built-in routes.
function run(n) {
  let s = 0;
  const o = { id: 7, tags: ["a", "b"], inner: { when: 3, list: [{ x: 1 }, { x: 2 }] } };
  for (let i = 0; i < n; i++) {
    s += (i & 1 ? structuredClone(o) : JSON.parse(JSON.stringify(o))).inner.list[1].x;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(51000));
