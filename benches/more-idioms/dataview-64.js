// Records of 64-bit fields in a buffer.
function run(n) {
  let s = 0;
  const view = new DataView(new ArrayBuffer(256));
  for (let i = 0; i < n; i++) {
    view.setBigUint64((i & 15) * 8, BigInt(i) * 1000003n, true);
    view.setFloat64(128, i / 3);
    s += Number(view.getBigUint64((i & 7) * 8, true) & 255n) + (view.getFloat64(128) > 9 ? 1 : 0);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(2900000));
