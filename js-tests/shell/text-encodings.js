// TextDecoder knows every label of the Encoding standard but those of "replacement".

const decode = (label, ...bytes) => new TextDecoder(label).decode(new Uint8Array(bytes));
for (const label of ['unicode20utf8', ' X-Unicode20UTF8\n', 'unicode11utf8']) assertEquals('utf-8', new TextDecoder(label).encoding);
assertEquals(['windows-1252', 'utf-16be'], ['latin1', 'unicodefffe'].map((label) => new TextDecoder(label).encoding));
assertEquals(['€é', 'я', 'あ', '中'], [decode('ascii', 0x80, 0xe9), decode('koi8-r', 0xd1), decode('sjis', 0x82, 0xa0), decode('gbk', 0xd6, 0xd0)]);
assertThrows(() => new TextDecoder('iso-2022-kr'), RangeError);

// Only the mark of the encoding itself is dropped, and a stream starts afresh once it has ended.
assertEquals(['a', 'ÿþ'], [decode('utf-16', 0xff, 0xfe, 97, 0), decode('latin1', 0xff, 0xfe)]);
const decoder = new TextDecoder('shift_jis');
assertEquals('', decoder.decode(Uint8Array.of(0x82), { stream: true }));
assertEquals(['\ufffd', 'a'], [decoder.decode(), decoder.decode(Uint8Array.of(97))]);
