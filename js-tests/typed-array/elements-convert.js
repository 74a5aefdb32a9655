// Each element type wraps, clamps or rounds as it should, by every way of storing.
const inputs = [-1, 0.5, 1.5, 254.5, 300, 2 ** 32 + 5, 65520, NaN];
const expectations = [
  [Int8Array, [-1, 0, 1, -2, 44, 5, -16, 0]],
  [Uint8ClampedArray, [0, 0, 2, 254, 255, 255, 255, 0]],
  [Uint16Array, [65535, 0, 1, 254, 300, 5, 65520, 0]],
  [Uint32Array, [2 ** 32 - 1, 0, 1, 254, 300, 5, 65520, 0]],
  [Float16Array, [-1, 0.5, 1.5, 254.5, 300, Infinity, Infinity, NaN]],
  [Float32Array, [-1, 0.5, 1.5, 254.5, 300, 2 ** 32, 65520, NaN]],
];
for (const [Type, expected] of expectations) {
  const stored = new Type(inputs.length);
  inputs.forEach((input, i) => (stored[i] = input));
  const filled = inputs.map((input) => new Type(2).fill(input)[1]);
  for (const found of [stored, filled, new Type(inputs), new Type(new Float64Array(inputs)), Type.from(inputs)]) {
    assertArrayEquals(expected, found, Type.name);
  }
}

// Just above a tie: rounding through a 32-bit float first would go down.
assertEquals(1 + 2 ** -10, Float16Array.of(1 + 2 ** -11 + 2 ** -40)[0]);
assertArrayEquals([2 ** -24, 0, -0], Float16Array.of(2 ** -24, 2 ** -25, -(2 ** -26)));
assertArrayEquals([2n ** 64n - 1n, 5n], BigUint64Array.of(-1n, 2n ** 64n + 5n));
assertArrayEquals([-Infinity, -1, -0, 0, 2, NaN], Float64Array.of(NaN, 0, 2, -0, -Infinity, -1).sort());
assertEquals([-1, -1, 1], [255, -1.5, -1].map((n) => Int8Array.of(0, -1).indexOf(n)));
