// A table of rows, filled by dynamic programming.
function run(n) {
  let s = 0;
  const a = "kitten sitting on a mitten",
    b = "sitting kitten with a bitten mitten";
  for (let i = 0; i < n; i++) {
    const d = Array.from({ length: a.length + 1 }, () => new Array(b.length + 1).fill(0));
    for (let x = 1; x <= a.length; x++)
      for (let y = 1; y <= b.length; y++)
        d[x][y] = a[x - 1] === b[y - 1] ? d[x - 1][y - 1] + 1 : Math.max(d[x - 1][y], d[x][y - 1]);
    s += d.at(-1).at(-1);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(9200));
