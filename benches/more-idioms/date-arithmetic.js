// Days added to dates.
function run(n) {
  let s = 0;
  const start = Date.UTC(2020, 0, 1);
  for (let i = 0; i < n; i++) {
    const d = new Date(start);
    d.setUTCDate(d.getUTCDate() + (i % 900));
    s += d.getUTCMonth() + (d > start ? 1 : 0) + (d - start) / 864e5;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(390000));
