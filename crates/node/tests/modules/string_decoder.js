const assert = require("node:assert/strict");
const { StringDecoder } = require("node:string_decoder");

// However the bytes are cut, no piece of text has part of a character.
for (const encoding of ["utf8", "utf16le", "base64", "hex", "latin1"]) {
  const bytes = Buffer.from("a€😀é!", encoding === "utf16le" ? encoding : "utf8");
  for (let size = 1; size <= 5; size++) {
    const decoder = new StringDecoder(encoding);
    const pieces = [];
    for (let start = 0; start < bytes.length; start += size)
      pieces.push(decoder.write(bytes.subarray(start, start + size)));
    assert.equal(pieces.join("") + decoder.end(), bytes.toString(encoding));
    if (encoding === "utf8") assert.ok(pieces.every((piece) => !piece.includes("\ufffd")));
  }
}

const decoder = new StringDecoder("UTF-8");
const reused = Buffer.from([0xe2, 0x82]);
assert.equal(decoder.write(reused), "");
assert.deepEqual([decoder.encoding, decoder.lastNeed, decoder.lastTotal], ["utf8", 1, 3]);
reused.fill(0xac);
assert.equal(decoder.write(reused.subarray(1)), "€");
assert.equal(decoder.end(Buffer.from([0xe2])), "\ufffd");
assert.throws(() => new StringDecoder("klingon"), { code: "ERR_UNKNOWN_ENCODING" });
