// Bytes to hexadecimal text and back.
function run(n) {
  let s = 0;
  const bytes = Uint8Array.from({ length: 16 }, (_, k) => k * 17);
  for (let i = 0; i < n; i++) {
    const hex = Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join("");
    for (let k = 0; k < 32; k += 2) s += parseInt(hex.substr(k, 2), 16);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(28000));
