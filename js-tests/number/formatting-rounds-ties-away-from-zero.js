// An exact tie goes away from zero, not to the even digit.
assertEquals("1", (0.5).toFixed(0));
assertEquals("-3", (-2.5).toFixed(0));
assertEquals("0.13", (0.125).toFixed(2));
assertEquals("100", (99.5).toFixed(0));
assertEquals("3e+1", (25).toExponential(0));
assertEquals("1.0e+3", (995).toPrecision(2));
assertEquals("0.063", (0.0625).toPrecision(2));
assertEquals(["-12.3", "10.0", "100", "1.000"], [(-12.25).toPrecision(3), (9.999).toPrecision(3), (99.96).toPrecision(3), (1).toPrecision(4)]);

// These only look like ties: the nearest double is a little below.
assertEquals("1.00", (1.005).toFixed(2));
assertEquals("1.4", (1.45).toPrecision(2));
assertEquals("9.9", (9.95).toPrecision(2));

assertEquals("0.00", (-0).toFixed(2));
assertEquals("-0.00", (-1e-9).toFixed(2));
assertEquals("1e+21", (1e21).toFixed(2));
assertEquals("0.000", (0).toPrecision(4));
assertEquals("0.0000012", (1.2e-6).toPrecision(2));
assertEquals("1.2e-7", (1.2e-7).toPrecision(2));
assertEquals("1.2345e+4", (12345).toExponential());
assertEquals("0.1000000000000000055511", (0.1).toPrecision(22));

assertThrows(() => (1).toFixed(101), RangeError);
assertThrows(() => (1).toPrecision(0), RangeError);
assertEquals("NaN", NaN.toExponential(-1));
