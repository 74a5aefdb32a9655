assertEquals("STRASSE \u0178", "stra\u00dfe \u00ff".toUpperCase());
assertEquals("\u03bf\u03b4\u03bf\u03c2\ud800a", "\u039f\u0394\u039f\u03a3\ud800A".toLowerCase());
assertEquals("\u00e9\udc00", "e\u0301\udc00".normalize());
assertEquals("fi", "\ufb01".normalize("NFKD"));
assertEquals("a\ufffd\u{1F600}", "a\ud800\u{1F600}".toWellFormed());
assertEquals(["a", "\u{1F600}", "\ud800"], [..."a\u{1F600}\ud800"]);
assertEquals("a b", "\ufeff\u2003 a b\u2028".trim());

const ordered = ["_x", "10", "9", "apple", "Apple", "eagle", "\u00e9clair", "Zoo"];
assertEquals(ordered, ordered.toReversed().sort((left, right) => left.localeCompare(right)));
assertEquals(0, "\u00e9".localeCompare("e\u0301"));

// A letter changes its case in the same way beside any other, but for the sigma. An emoji rules out going unit by unit.
for (let unit = 0x80; unit < 0xd800; unit += unit < 0x2200 ? 1 : 13) {
  const text = `a${String.fromCharCode(unit)}`;
  assertEquals(`${text}😀`.toLowerCase(), `${text.toLowerCase()}😀`);
  assertEquals(`${text}😀`.toUpperCase(), `${text.toUpperCase()}😀`);
}
