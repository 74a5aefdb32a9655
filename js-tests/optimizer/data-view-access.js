// Flags: --allow-natives-syntax

function roundTrip(view, at, value) {
  view.setInt32(at, value);
  const big = [view.getUint32(at), view.getInt16(at), view.getUint16(at + 2, true), view.getInt8(at + 3)];
  view.setUint16(at, value, true);
  return [...big, view.getInt32(at, true)];
}
const buffer = new ArrayBuffer(16, { maxByteLength: 16 });
const [fixed, following] = [new DataView(buffer, 2, 12), new DataView(buffer, 2)];
const expected = [0xfedcba98, -292, 0x98ba, -104, 0x98baba98 | 0];
assertEquals(expected, roundTrip(fixed, 1, 0xfedcba98));
%OptimizeFunctionOnNextCall(roundTrip);
assertEquals(expected, roundTrip(fixed, 8, 0xfedcba98));
expectOptimized(roundTrip);
assertEquals(expected, roundTrip(following, 10, 0xfedcba98));
buffer.resize(10);
assertThrows(() => roundTrip(fixed, 0, 0), TypeError);
%OptimizeFunctionOnNextCall(roundTrip);
assertThrows(() => roundTrip(following, 5, 0), RangeError);

function readAll(view, at, isLittleEndian) {
  return [view.getFloat64(at, isLittleEndian), view.getFloat32(at, isLittleEndian), view.getInt16(at, isLittleEndian)];
}
const patterns = new DataView(Uint8Array.of(0xc0, 9, 0x21, 0xfb, 0x54, 0x44, 0x2d, 0x18, ...Array(8).fill(255)).buffer);
const readEach = () => [[0, false], [0, 1], [3, "yes"], [8, undefined]].map(([at, order]) => readAll(patterns, at, order));
const interpreted = readEach();
assertEquals([-Math.PI, NaN], [interpreted[0][0], interpreted[3][0]]);
%OptimizeFunctionOnNextCall(readAll);
assertEquals(interpreted, readEach());
expectOptimized(readAll);

function writeFloats(value, isLittleEndian) {
  const view = new DataView(new ArrayBuffer(13));
  view.setFloat64(1, value, isLittleEndian);
  view.setFloat32(9, value, isLittleEndian);
  return Array.from(new Uint8Array(view.buffer));
}
const writeEach = () => [[-Math.PI, false], [1e40, true], [7, true], [NaN, false]].map((pair) => writeFloats(...pair));
const written = writeEach();
assertEquals([0, 0xc0, 9, 0x21, 0xfb, 0x54, 0x44, 0x2d, 0x18, 0xc0, 0x49, 0x0f, 0xdb], written[0]);
%OptimizeFunctionOnNextCall(writeFloats);
assertEquals(written, writeEach());
expectOptimized(writeFloats);
