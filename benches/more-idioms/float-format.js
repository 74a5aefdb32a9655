// Numbers as text, and back.
function run(n) {
  let s = 0;

  for (let i = 0; i < n; i++) {
    const x = (i % 1000) / 8 + 0.1;
    s += String(x).length + x.toPrecision(4).length + (Number(`${i & 255}.5`) | 0);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(560000));
