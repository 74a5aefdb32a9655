// TextEncoder, TextDecoder, atob and btoa.

const bytes = (...all) => new Uint8Array(all);
assertEquals([0xc3, 0xa9, 0xef, 0xbf, 0xbd], [...new TextEncoder().encode('é\ud800')]);
assertEquals({ read: 3, written: 5 }, new TextEncoder().encodeInto('a😀é', new Uint8Array(6)));

assertEquals('a\ufffdb\ufffd', new TextDecoder().decode(bytes(0xef, 0xbb, 0xbf, 97, 0xff, 98, 0xe2, 0x82)));
assertEquals('\ufeff', new TextDecoder('utf8', { ignoreBOM: true }).decode(bytes(0xef, 0xbb, 0xbf)));
assertThrows(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes(0xc3)), TypeError);
assertThrows(() => new TextDecoder('ebcdic'), RangeError);

for (const [label, encoded] of [['utf-8', [0xf0, 0x9f, 0x98, 0x80]], ['utf-16le', [0x3d, 0xd8, 0x00, 0xde]]]) {
  const decoder = new TextDecoder(label);
  assertEquals(['', '', '', '😀'], encoded.map(byte => decoder.decode(bytes(byte), { stream: true })));
}

assertEquals('YQD/YQ==', btoa('a\0ÿa'));
assertEquals(['a\0ÿa', 'a'], [atob(' YQD/\nYQ== '), atob('YR')]);
for (const wrong of [() => btoa('😀'), () => atob('Y'), () => atob('YQ='), () => atob('Y*==')]) assertThrows(wrong, Error);

// A part of a wide string is wide, even if each of its characters is a byte.
assertEquals(btoa("é".repeat(99)), btoa(`€${"é".repeat(99)}`.slice(1)));
assertEquals("abc".repeat(30), atob(`€${"YWJj".repeat(30)}`.slice(1)));
