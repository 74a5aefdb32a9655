assertEquals(-31, parseInt("\uFEFF -0x1Fg"));
assertEquals(0, parseInt("0x1F", 10));
assertEquals(-0, parseInt("-0"));
assertEquals(NaN, parseInt("0x"));
assertEquals(NaN, parseInt("1", 37));
assertEquals(Infinity, parseInt("9".repeat(400)));

// A number is read through its text.
assertEquals(-7, parseInt(-7.9));
assertEquals(-0, parseInt(-0.5));
assertEquals(5, parseInt(5e-7));
assertEquals(1, parseInt(1e21));
assertEquals(17, parseInt(11, 16));

assertEquals(1.5, parseFloat("1.5e+px"));
assertEquals(-50, parseFloat("-.5e2.1"));
assertEquals(-Infinity, parseFloat("-Infinity and beyond"));
assertEquals(NaN, parseFloat("inf"));
assertEquals(NaN, Number("1.5px"));
