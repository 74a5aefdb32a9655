// Text from lists of codes.
function run(n) {
  let s = 0;
  const codes = Array.from({ length: 40 }, (_, k) => 65 + (k % 26));
  for (let i = 0; i < n; i++) {
    s +=
      String.fromCharCode(...codes).length +
      String.fromCharCode
        .apply(null, codes)
        .split("")
        .map((c) => c.charCodeAt(0))[3];
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(140000));
