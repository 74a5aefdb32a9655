const text = "a b/?#\u00e9\u4e00\u{1F600}%";
assertEquals("a%20b/?#%C3%A9%E4%B8%80%F0%9F%98%80%25", encodeURI(text));
assertEquals("a%20b/%3F%23%E9%u4E00%uD83D%uDE00%25", escape(text));
assertEquals(text, decodeURIComponent(encodeURIComponent(text)));
assertEquals(text, unescape(escape(text)));
assertEquals("%2f A", decodeURI("%2f%20%41"));
assertEquals("%u12 %zz", unescape("%u12 %zz"));

for (const malformed of ["%", "%4", "%80", "%C0%80", "%E4%B8", "%ED%A0%80", "%F4%90%80%80", "%FF"]) {
  assertThrows(() => decodeURIComponent(malformed), URIError);
}
assertThrows(() => encodeURI("\ud800"), URIError);
