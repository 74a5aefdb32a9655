// Encodes bytes through a BigInt.
function run(n) {
  let s = 0;
  const alphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  const bytes = new Uint8Array(32).map((_, k) => k * 7 + 1);
  for (let i = 0; i < n; i++) {
    bytes[31] = i;
    let value = BigInt("0x" + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
    let text = "";
    for (; value > 0n; value /= 58n) text = alphabet[Number(value % 58n)] + text;
    s += text.charCodeAt(text.length - 1);
  }
  return s;
}
console.log(run(20000));
