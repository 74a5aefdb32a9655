assertEquals(0, Math.max(-0, 0));
assertEquals(-0, Math.min(0, -0));
assertEquals(NaN, Math.max(1, NaN, 2));
assertEquals(-0, Math.round(-0.5));
assertEquals(0, Math.round(0.49999999999999994));
assertEquals(-0, Math.sign(-0));
assertEquals(NaN, Math.pow(-1, Infinity));
assertEquals(NaN, Math.pow(1, NaN));
assertEquals(Infinity, Math.hypot(NaN, -Infinity));
assertEquals(5e200, Math.hypot(-5e200));
assertEquals(13, Math.hypot(3, 4, 12));

// Every argument is converted, even when the answer is already known.
let conversions = 0;
Math.min(NaN, { valueOf: () => conversions++ });
assertEquals(1, conversions);
