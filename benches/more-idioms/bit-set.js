// A set of small integers in words.
function run(n) {
  let s = 0;
  const words = new Uint32Array(32);
  const count = (w) => {
    let c = 0;
    for (; w; w &= w - 1) c++;
    return c;
  };
  for (let i = 0; i < n; i++) {
    words[(i >> 5) & 31] ^= 1 << (i * 7);
    s += count(words[i & 31]) + Math.clz32(words[3]);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(7200000));
