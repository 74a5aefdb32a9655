// Binary data: particles in typed arrays are stepped, packed through a DataView, checksummed and read back.
class Writer {
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;
  #reserve(count) {
    if (this.#length + count > this.#bytes.length) {
      const larger = new Uint8Array(this.#bytes.length * 2);
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return (this.#length += count) - count;
  }
  varint(value) {
    do {
      const at = this.#reserve(1);
      this.#bytes[at] = (value & 127) | (value > 127 ? 128 : 0);
    } while ((value >>>= 7) > 0);
  }
  float(value) {
    const at = this.#reserve(4);
    this.#view.setFloat32(at, value, true);
  }
  finish() {
    return this.#bytes.subarray(0, this.#length);
  }
}

function decode(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const records = [];
  for (let at = 0; at < bytes.length; at += 8) {
    let id = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      id |= (bytes[at] & 127) << shift;
      more = bytes[at++] > 127;
    }
    records.push({ id, position: Float32Array.of(view.getFloat32(at, true), view.getFloat32(at + 4, true)) });
  }
  return records;
}

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, n) => {
  for (let bit = 0; bit < 8; bit++) n = n & 1 ? 0xedb88320 ^ (n >>> 1) : n >>> 1;
  return n;
});
const crc = (bytes, start) => ~bytes.reduce((sum, byte) => CRC_TABLE[(sum ^ byte) & 255] ^ (sum >>> 8), ~start) >>> 0;

function countRuns(bytes) {
  let runs = 0;
  let previous = -1;
  for (const byte of bytes) {
    if (byte !== previous) runs++;
    previous = byte;
  }
  return runs;
}

const COUNT = 2000;
const positions = Float64Array.from({ length: 2 * COUNT }, (_, i) => (i * 37) % 101);
const speeds = positions.map((_, i) => ((i * 13) % 17) / 4 - 2);
let checksum = 0;
let runs = 0;
let medians = 0;
for (let frame = 0; frame < 400; frame++) {
  for (let i = 0; i < positions.length; i++) {
    positions[i] += speeds[i];
    if (positions[i] < 0 || positions[i] > 100) speeds[i] = -speeds[i];
  }
  const writer = new Writer();
  for (let id = 0; id < COUNT; id++) {
    writer.varint(id * frame);
    writer.float(positions[2 * id]);
    writer.float(positions[2 * id + 1]);
  }
  const packet = writer.finish();
  checksum = crc(packet, checksum);
  runs += countRuns(packet);
  medians += new Float32Array(decode(packet).map(({ position: [x, y] }) => x + y)).sort()[COUNT / 2];
}
console.log(checksum, runs, medians);
