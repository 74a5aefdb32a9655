// Loose comparisons of values of many types.
function run(n) {
  let s = 0;
  const values = [0, "0", null, undefined, "", 1.5, true, "text", NaN];
  for (let i = 0; i < n; i++) {
    const a = values[i % 9],
      b = values[(i >> 2) % 9];
    s += (a == b ? 1 : 0) + (a == null ? 2 : 0) + (isNaN(a) ? 1 : 0) + +!!b + (typeof a === typeof b ? 1 : 0);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(3800000));
