// A window moved along a list.
function run(n) {
  let s = 0;
  const win = [1, 2, 3, 4, 5, 6, 7, 8];
  for (let i = 0; i < n; i++) {
    win.copyWithin(0, 1);
    win[7] = i & 15;
    s += win.lastIndexOf(3) + 1 + (win.includes(9) ? 1 : 0) + win.reduceRight((a, b) => a + b);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(340000));
