// Extremes of a list.
function run(n) {
  let s = 0;
  const xs = Array.from({ length: 24 }, (_, k) => (k * 37) % 101);
  for (let i = 0; i < n; i++) {
    xs[i % 24] = i & 127;
    s += Math.max(...xs) - Math.min(...xs);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(870000));
