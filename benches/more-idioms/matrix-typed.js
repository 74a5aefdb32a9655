// Small matrices in typed arrays, made anew.
function run(n) {
  let s = 0;
  const multiply = (a, b) => {
    const out = new Float32Array(16);
    for (let r = 0; r < 4; r++)
      for (let c = 0; c < 4; c++) {
        let t = 0;
        for (let k = 0; k < 4; k++) t += a[r * 4 + k] * b[k * 4 + c];
        out[r * 4 + c] = t;
      }
    return out;
  };
  const m = Float32Array.from({ length: 16 }, (_, k) => k % 5);
  for (let i = 0; i < n; i++) {
    s += multiply(m, m.slice())[5];
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(440000));
