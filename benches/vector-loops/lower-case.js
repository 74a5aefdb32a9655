// Folds ASCII letters to lower case, as a parser of HTTP headers does.
const isUpper = (code) => code >= 65 && code <= 90;
function toLowerCase(source, target, length) {
  let i = 0;
  while (i < length) {
    const code = source[i];
    target[i] = isUpper(code) ? code | 0x20 : code;
    i++;
  }
}
const header = new TextEncoder().encode("Content-Type: Text/HTML; Charset=UTF-8\r\nX-Request-ID: 7F3A\r\n".repeat(70));
const folded = new Uint8Array(header.length);
for (let round = 0; round < 100000; round++) toLowerCase(header, folded, header.length);
console.log(folded.reduce((sum, byte) => sum + byte, 0));
