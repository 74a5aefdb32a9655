// Optional chains on records of several shapes.
function run(n) {
  let s = 0;
  const rows = [{ a: { b: { c: 1 } } }, { a: {} }, {}, null, { x: 1, a: { y: 2, b: { c: 3 } } }, { a: null }];
  for (let i = 0; i < n; i++) {
    s += rows[i % 6]?.a?.b?.c ?? 2;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(17000000));
