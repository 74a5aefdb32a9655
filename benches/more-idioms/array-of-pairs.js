// Zipping, and taking pairs apart.
function run(n) {
  let s = 0;
  const xs = [1, 2, 3, 4, 5, 6, 7, 8],
    ys = [8, 7, 6, 5, 4, 3, 2, 1];
  for (let i = 0; i < n; i++) {
    s += xs
      .map((x, k) => [x, ys[k]])
      .filter(([x, y]) => x !== y + 1)
      .reduce((t, [x, y]) => t + x * y, 0);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(380000));
