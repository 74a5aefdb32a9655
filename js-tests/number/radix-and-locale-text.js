assertEquals("-ff.8", (-255.5).toString(16));
assertEquals("0", (-0).toString(2));
assertEquals("0.1", (1 / 3).toString(3));
assertEquals("0.0001100110011001100110011001100110011001100110011001101", (0.1).toString(2));
assertEquals("1" + "0".repeat(25), (2 ** 100).toString(16));
assertEquals("0." + "0".repeat(1073) + "1", Number.MIN_VALUE.toString(2));
assertEquals(Number.MAX_SAFE_INTEGER, parseInt(Number.MAX_SAFE_INTEGER.toString(36), 36));
assertThrows(() => (1).toString(37), RangeError);

assertEquals("1,234,567.891", (1234567.8912).toLocaleString());
assertEquals("-100", (-100).toLocaleString());
assertEquals("1,000", (999.9999).toLocaleString());
assertEquals("-12,345,678,901,234,567,890", (-12345678901234567890n).toLocaleString());
