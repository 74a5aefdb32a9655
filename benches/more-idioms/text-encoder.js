// Short texts to bytes and back.
function run(n) {
  let s = 0;
  const encoder = new TextEncoder(),
    decoder = new TextDecoder();
  const texts = ["plain text of some length", "naïve café", "日本語のテキスト"];
  for (let i = 0; i < n; i++) {
    s += decoder.decode(encoder.encode(texts[i % 3])).length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(120000));
