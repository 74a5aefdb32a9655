// Sets intersected and joined.
function run(n) {
  let s = 0;
  const a = new Set(Array.from({ length: 40 }, (_, k) => k)),
    b = new Set(Array.from({ length: 40 }, (_, k) => k * 3));
  for (let i = 0; i < n; i++) {
    s += a.intersection(b).size + a.union(b).size;
    a.forEach((v) => (s += b.has(v) ? 1 : 0));
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(28000));
