assertEquals("ababa!", "!".padStart(6, "ab"));
assertEquals("ab".repeat(1500), "abab".repeat(750));
assertEquals("", "".repeat(2 ** 53));
assertEquals("a", "a".padEnd(Infinity, ""));

assertThrows(() => "ab".repeat(2 ** 40), RangeError);
assertThrows(() => "a".padEnd(Infinity), RangeError);
assertThrows(() => "a".repeat(-1), RangeError);
