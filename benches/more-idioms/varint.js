// Writes and reads variable-length integers in a growing buffer.
function run(n) {
  let s = 0;
  let bytes = new Uint8Array(16),
    end = 0;
  const put = (byte) => {
    if (end === bytes.length) {
      const larger = new Uint8Array(end * 2);
      larger.set(bytes);
      bytes = larger;
    }
    bytes[end++] = byte;
  };
  for (let i = 0; i < n; i++) {
    const start = end;
    let value = i * 4099;
    while (value >= 128) {
      put((value % 128) | 128);
      value = Math.floor(value / 128);
    }
    put(value);
    let back = 0;
    for (let at = start, shift = 0; at < end; at++, shift += 7) back += (bytes[at] & 127) * 2 ** shift;
    s += back % 7;
  }
  return s;
}
console.log(run(3000000));
