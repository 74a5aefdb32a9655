// Copies that are sorted, reversed and changed.
function run(n) {
  let s = 0;
  const xs = Array.from({ length: 12 }, (_, k) => (k * 37) % 101);
  for (let i = 0; i < n; i++) {
    s += xs.toSorted((a, b) => a - b)[3] + xs.toReversed()[1] + xs.with(2, i & 7)[2] + xs.findLast((x) => x < 50);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(240000));
