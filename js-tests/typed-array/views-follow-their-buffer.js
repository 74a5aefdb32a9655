// Views share their buffer's bytes, and notice when it is resized or detached.
const small = Uint8Array.of(1, 2, 3, 4);
const alias = new DataView(small.buffer);
alias.setUint16(0, 0x0506);
small[3] = 9;
assertEquals([5, 6, 9], [small[0], small[1], alias.getUint8(3)]);
const moved = small.buffer.transfer(5);
assertEquals([0, undefined], [small.length, small[0]]);
assertArrayEquals([5, 6, 3, 9, 0], new Uint8Array(moved));
assertThrows(() => small.fill(0), TypeError);
assertThrows(() => alias.getUint8(0), TypeError);

const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
const tracking = new Uint16Array(buffer, 2).fill(7);
const fixed = new Uint16Array(buffer, 2, 2);
buffer.resize(5);
assertEquals([1, 0, 0], [tracking.length, fixed.length, fixed.byteOffset]);
buffer.resize(10);
assertArrayEquals([7, 7, 0, 0], tracking);
assertArrayEquals([7, 7], fixed);
assertEquals([7, 7, undefined, undefined], Array.prototype.map.call(tracking, (n) => (buffer.resize(6), n)));

const bytes = Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
assertArrayEquals([1, 2, 3, 4], new Uint16Array(bytes.buffer));
assertThrows(() => new ArrayBuffer(2 ** 50), RangeError);
assertThrows(() => new Float64Array(2 ** 50), RangeError);

// However many views a buffer has had, each living one learns that it is detached.
{
  const buffer = new ArrayBuffer(16);
  const kept = [];
  for (let i = 0; i < 50000; i++) {
    const view = new Uint8Array(buffer).subarray(i % 8);
    if (i % 500 === 0) kept.push(view);
  }
  buffer.transfer();
  for (const view of kept) assertEquals([0, undefined], [view.length, view[0]]);
}
