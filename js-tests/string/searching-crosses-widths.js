const wide = (text) => `\u4e00${text}${" ".repeat(20)}`.slice(1);

assertEquals(2, wide("abcabc").indexOf("ca"));
assertEquals(3, wide("abcabc").lastIndexOf("abc"));
assertEquals(1, `x${wide("ab")}`.indexOf(wide("ab")));
assertEquals(-1, "abc".indexOf("\u0161"));

// The bytes of the needle also occur across the halves of two units.
const straddling = "\u0201".repeat(6) + "\u0100\u0102\u0403\u0004";
assertEquals(-1, straddling.indexOf("\u0201\u0301"));
assertEquals(-1, straddling.lastIndexOf("\u0201\u0301"));
assertEquals(10, (straddling + "\u0201\u0301").indexOf("\u0201\u0301"));

assertEquals(5000, ("a".repeat(6000) + "b").indexOf("a".repeat(1000) + "b"));
assertEquals([3, 3, 0], ["abc".indexOf("", 9), "abc".lastIndexOf("", NaN), "abc".lastIndexOf("a", -1)]);
assertThrows(() => "a".startsWith(/a/), TypeError);
