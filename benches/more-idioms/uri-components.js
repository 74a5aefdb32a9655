// Escaping for addresses.
function run(n) {
  let s = 0;
  const texts = ["a b&c=d", "plain", "50% off/ünï"];
  for (let i = 0; i < n; i++) {
    s += decodeURIComponent(encodeURIComponent(texts[i % 3])).length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(430000));
