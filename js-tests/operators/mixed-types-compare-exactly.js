assertTrue(2n ** 53n + 1n > 2 ** 53);
assertFalse(2n ** 53n + 1n == 2 ** 53);
assertTrue(2n ** 2000n < Infinity);
assertTrue(-(2n ** 2000n) > -Infinity);
assertTrue(1n < 1.5);
assertFalse(1n < NaN || 1n >= NaN);
assertTrue("0x10" == 16n);
assertFalse("1.5" > 1n);
assertTrue(true == 1n);

assertTrue(null == undefined);
assertFalse(null == 0);
assertTrue(null >= 0);
assertFalse({ valueOf: () => null } == 0);
assertFalse(Symbol.iterator == 1);
assertTrue(Object(Symbol.iterator) == Symbol.iterator);
assertTrue("10" < "9");
assertFalse("10" < 9);

// The left operand is converted first, whichever way the comparison faces.
const order = [];
const operand = (name) => ({ valueOf: () => order.push(name) });
operand("a") > operand("b");
operand("c") <= operand("d");
assertEquals(["a", "b", "c", "d"], order);
