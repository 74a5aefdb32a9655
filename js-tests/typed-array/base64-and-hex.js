// Bytes survive a round trip through text, and decoding into a short target stops at a whole chunk.
for (let length = 0; length < 8; length++) {
  const bytes = Uint8Array.from({ length }, (_, i) => 251 + i * 37);
  assertEquals(bytes, Uint8Array.fromHex(bytes.toHex().toUpperCase()));
  assertEquals(bytes, Uint8Array.fromBase64(bytes.toBase64(), { lastChunkHandling: "strict" }));
  const options = { alphabet: "base64url", omitPadding: true };
  assertEquals(bytes, Uint8Array.fromBase64(bytes.toBase64(options), options));
}
assertEquals("+/8=", Uint8Array.of(251, 255).toBase64());
assertEquals("6869", Uint8Array.fromBase64(" aG\nk ").toHex());

const target = new Uint8Array(4);
assertEquals({ read: 4, written: 3 }, target.setFromBase64("AQIDBAUG"));
assertThrows(() => target.setFromHex("09zz"), SyntaxError);
assertArrayEquals([9, 2, 3, 0], target);
for (const text of ["a", "aGk==", "aG=k", "aG€k"]) assertThrows(() => Uint8Array.fromBase64(text), SyntaxError);
assertThrows(() => Uint8Array.fromBase64("aGl=", { lastChunkHandling: "strict" }), SyntaxError);
