// Disjoint sets in a Map.
function run(n) {
  let s = 0;
  const parent = new Map();
  const find = (x) => {
    const p = parent.get(x) ?? x;
    if (p === x) return x;
    const r = find(p);
    parent.set(x, r);
    return r;
  };
  for (let i = 0; i < n; i++) {
    if (i % 500 === 0) parent.clear();
    const a = find((i * 7) % 400),
      b = find((i * 13) % 400);
    if (a !== b) parent.set(a, b);
    s += a;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1500000));
