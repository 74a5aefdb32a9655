// Counts the lines and the code points of UTF-8 text, as an editor's buffer does.
function measure(bytes) {
  let lines = 1;
  let codePoints = 0;
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i];
    if (byte === 10) lines++;
    if ((byte & 0xc0) !== 0x80) codePoints++;
  }
  return { lines, codePoints };
}
const text = new TextEncoder().encode("Grüße aus Köln,\nund 你好 from afar. Plain text follows here.\n".repeat(1500));
let total = 0;
for (let round = 0; round < 4000; round++) {
  const { lines, codePoints } = measure(text);
  total += lines + codePoints;
}
console.log(total);
