// A tag that joins its parts.
function run(n) {
  let s = 0;
  const sql = (parts, ...values) => parts.reduce((text, part, k) => text + JSON.stringify(values[k - 1]) + part);
  for (let i = 0; i < n; i++) {
    s += sql`select * from t where id = ${i & 255} and name = ${"x"}`.length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(490000));
