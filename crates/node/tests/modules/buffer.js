const assert = require("node:assert/strict");
const { isAscii, isUtf8, transcode } = require("node:buffer");
const { inspect } = require("node:util");

const hex = (bytes) => bytes.toString("hex");

require("../support/suite.js")({
  "each encoding goes both ways, short or long"() {
    const cases = [
      ["utf8", "aé€😀", "61c3a9e282acf09f9880"],
      ["UCS-2", "a\ud83d", "61003dd8"],
      ["binary", "a\xff", "61ff"],
      ["ascii", "az", "617a"],
      ["base64", "+/8A", "fbff00"],
      ["base64url", "-_8A", "fbff00"],
      ["hex", "00ff", "00ff"],
    ];
    for (const [encoding, text, digits] of cases) {
      for (const count of [1, 20, 5000]) {
        assert.equal(hex(Buffer.from(text.repeat(count), encoding)), digits.repeat(count));
        assert.equal(Buffer.from(digits.repeat(count), "hex").toString(encoding), text.repeat(count));
        assert.equal(Buffer.byteLength(text.repeat(count), encoding), (digits.length / 2) * count);
      }
    }
    assert.throws(() => Buffer.from("", "klingon"), { code: "ERR_UNKNOWN_ENCODING" });
  },

  "bad text is replaced, skipped or cut off"() {
    assert.equal(hex(Buffer.from("\ud800")), "efbfbd");
    assert.equal(Buffer.from([0x61, 0xe2, 0x82, 0x62, 0xff]).toString(), "a\ufffdb\ufffd");
    assert.equal(Buffer.from("\ufeffa").toString(), "\ufeffa");
    assert.equal(Buffer.from("Y W\nJj ZA", "base64").toString(), "abcd");
    assert.equal(hex(Buffer.from("abxcd", "hex")), "ab");
    assert.equal(Buffer.from([0xe1]).toString("ascii"), "a");
    assert.deepEqual(
      [isUtf8(Buffer.from([0xc3])), isUtf8(Buffer.from("é")), isAscii(Buffer.from("é"))],
      [false, true, false],
    );
    assert.equal(transcode(Buffer.from("é€"), "utf8", "latin1").toString("latin1"), "é?");
  },

  "write stops before a character that does not fit"() {
    const bytes = Buffer.alloc(4);
    assert.equal(bytes.write("aé€"), 3);
    assert.equal(bytes.write("abc", 1, "utf16le"), 2);
    assert.equal(hex(bytes), "61610000");
    assert.throws(() => bytes.write("a", 5), { code: "ERR_OUT_OF_RANGE" });
  },

  "slices and array buffers share bytes, and other sources are copied"() {
    const source = new Uint8Array([1, 2, 3, 4]);
    const copy = Buffer.from(source);
    const shared = Buffer.from(source.buffer, 1).slice(-2);
    source[2] = 9;
    assert.deepEqual(
      [[...copy], [...shared]],
      [
        [1, 2, 3, 4],
        [9, 4],
      ],
    );
    assert.ok(Buffer.isBuffer(shared) && Buffer.isBuffer(copy.map((byte) => byte)) && !Buffer.isBuffer(source));
    assert.deepEqual(Buffer.from(JSON.parse(JSON.stringify(copy))), copy);
    assert.equal(hex(Buffer.from(new Uint16Array([0x101]))), "01");
    assert.equal(hex(Buffer.concat([copy, source], 6)), "010203040102");
    assert.equal(hex(Buffer.concat([shared], 3)), "090400");
    assert.throws(() => Buffer.from(1), { code: "ERR_INVALID_ARG_TYPE" });
    assert.throws(() => Buffer.alloc(-1), { code: "ERR_OUT_OF_RANGE" });
  },

  "fill repeats, and copy minds overlap"() {
    assert.equal(Buffer.alloc(7, "abc").toString(), "abcabca");
    assert.equal(hex(Buffer.alloc(4).fill("ff01", 1, 3, "hex")), "00ff0100");
    const bytes = Buffer.from("abcdef");
    assert.equal(bytes.copy(bytes, 2), 4);
    assert.equal(bytes.toString(), "ababcd");
    assert.equal(bytes.swap16().toString(), "babadc");
  },

  "searches and comparisons"() {
    const bytes = Buffer.from("one two one");
    assert.deepEqual(
      [bytes.indexOf("one", 1), bytes.indexOf("one", -3), bytes.indexOf(0x74), bytes.indexOf("x")],
      [8, 8, 4, -1],
    );
    assert.deepEqual(
      [bytes.lastIndexOf("one"), bytes.lastIndexOf("one", 7), bytes.includes(Buffer.from("o o"))],
      [8, 0, true],
    );
    const long = Buffer.alloc(40000);
    const longer = Buffer.alloc(40001);
    assert.deepEqual([Buffer.compare(long, longer), long.equals(longer.subarray(1))], [-1, true]);
    long[39999] = 1;
    assert.deepEqual([long.compare(longer), long.compare(longer, 0, 5, 0, 5)], [1, 0]);
  },

  "numbers are laid out as a DataView has them"() {
    const samples = {
      Int16: -2,
      UInt16: 65000,
      Int32: -70000,
      UInt32: 4e9,
      Float: 1.5,
      Double: -0.1,
      BigInt64: -5n,
      BigUInt64: 2n ** 63n,
    };
    for (const [type, value] of Object.entries(samples)) {
      for (const order of ["LE", "BE"]) {
        const bytes = Buffer.alloc(9);
        bytes[`write${type}${order}`](value, 1);
        const getter = `get${{ Float: "Float32", Double: "Float64" }[type] ?? type.replace("UI", "Ui")}`;
        assert.equal(new DataView(bytes.buffer)[getter](1, order === "LE"), value);
        assert.equal(bytes[`read${type}${order}`](1), value);
      }
    }
    const bytes = Buffer.alloc(6);
    assert.equal(bytes.writeIntBE(-(2 ** 40) - 1, 0, 6), 6);
    assert.deepEqual(
      [hex(bytes), bytes.readIntBE(0, 6), bytes.readUintLE(0, 2), bytes.readInt8()],
      ["feffffffffff", -(2 ** 40) - 1, 0xfffe, -2],
    );
    assert.throws(() => bytes.readInt32LE(3), {
      message: 'The value of "offset" is out of range. It must be >= 0 and <= 2. Received 3',
    });
    assert.throws(() => bytes.writeUInt8(256), {
      message: 'The value of "value" is out of range. It must be >= 0 and <= 255. Received 256',
    });
    assert.throws(() => bytes.readDoubleLE(), { code: "ERR_BUFFER_OUT_OF_BOUNDS" });
  },

  "a buffer shows its first bytes"() {
    assert.equal(inspect([Buffer.from("ab"), Buffer.alloc(0)]), "[ <Buffer 61 62>, <Buffer > ]");
    assert.match(inspect(Buffer.alloc(52)), /^<Buffer( 00){50} \.\.\. 2 more bytes>$/);
  },
});
