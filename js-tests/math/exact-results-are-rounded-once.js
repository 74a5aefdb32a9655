assertEquals(1, Math.sumPrecise([1e308, 1e308, 1, -1e308, -1e308]));
assertEquals(1, Math.sumPrecise([1, 2 ** -53]));
assertEquals(1 + 2 ** -52, Math.sumPrecise([1, 2 ** -53, Number.MIN_VALUE]));
assertEquals(-0, Math.sumPrecise([]));
assertEquals(0, Math.sumPrecise([-0, 1, -1]));
assertEquals(NaN, Math.sumPrecise([Infinity, -Infinity]));
assertThrows(() => Math.sumPrecise(["1"]), TypeError);

assertEquals(1, Math.f16round(1 + 2 ** -11));
assertEquals(1 + 2 ** -10, Math.f16round(1 + 2 ** -11 + 2 ** -50));
assertEquals(65504, Math.f16round(65519.99));
assertEquals(Infinity, Math.f16round(65520));
assertEquals(-0, Math.f16round(-(2 ** -25)));

// The squares of many small terms must not be lost one at a time.
assertEquals(1 + 2 ** -49, Math.hypot(1, ...Array(256).fill(2 ** -28)));
assertEquals([7 * 2 ** 900, Infinity, NaN], [Math.hypot(2 ** 901, 3 * 2 ** 900, 3 * 2 ** 901), Math.hypot(NaN, 1, -Infinity), Math.hypot(NaN, 1, 2)]);
