const assert = require("node:assert/strict");
const { Readable } = require("node:stream");
const { buffer } = require("node:stream/consumers");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");
const zlib = require("node:zlib");

const text = Buffer.from(Array.from({ length: 8000 }, (_, index) => index * index).join());
const PAIRS = [
  ["Deflate", "Inflate"],
  ["DeflateRaw", "InflateRaw"],
  ["Gzip", "Gunzip"],
  ["Gzip", "Unzip"],
  ["Deflate", "Unzip"],
];
const lower = (name) => name[0].toLowerCase() + name.slice(1);

require("../support/suite.js")({
  "data made by gzip is read"() {
    assert.equal(String(zlib.gunzipSync(Buffer.from("H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==", "base64"))), "hello");
    assert.equal(zlib.crc32("llo", zlib.crc32("he")), 0x3610a686);
  },

  async "each format goes both ways, in each style"() {
    for (const [packer, unpacker] of PAIRS) {
      const packed = zlib[`${lower(packer)}Sync`](text);
      assert.ok(packed.length < text.length / 2);
      assert.ok(text.equals(await promisify(zlib[lower(unpacker)])(packed)));
      const pieces = Readable.from([text.subarray(0, 7), text.subarray(7)]);
      assert.ok(
        text.equals(await buffer(pieces.pipe(zlib[`create${packer}`]({ chunkSize: 512 })).pipe(new zlib[unpacker]()))),
      );
      assert.equal(zlib[`${lower(unpacker)}Sync`](zlib[`${lower(packer)}Sync`]("")).length, 0);
    }
  },

  "a stream can be driven through its handle, as pngjs does"() {
    const stream = new zlib.Inflate();
    const packed = zlib.deflateSync("hello");
    stream._handle.writeSync(
      stream._finishFlushFlag,
      packed,
      0,
      packed.length,
      stream._outBuffer,
      0,
      stream._chunkSize,
    );
    assert.equal(stream._outBuffer.toString("utf8", 0, 5), "hello");
  },

  "gzip files can be joined, and padded"() {
    assert.equal(
      String(zlib.gunzipSync(Buffer.concat([zlib.gzipSync("a"), zlib.gzipSync("b"), Buffer.alloc(3)]))),
      "ab",
    );
  },

  async "bad data and bad options have node's errors"() {
    const packed = zlib.gzipSync(text);
    assert.throws(() => zlib.gunzipSync("not gzip"), {
      code: "Z_DATA_ERROR",
      errno: -3,
      message: "incorrect header check",
    });
    assert.throws(() => zlib.gunzipSync(packed.subarray(0, 99)), {
      code: "Z_BUF_ERROR",
      message: "unexpected end of file",
    });
    await assert.rejects(buffer(zlib.createGunzip().end(packed.subarray(0, 99))), { code: "Z_BUF_ERROR" });
    assert.ok(zlib.gunzipSync(packed.subarray(0, 999), { finishFlush: zlib.constants.Z_SYNC_FLUSH }).length > 0);
    assert.throws(() => zlib.gunzipSync(packed, { maxOutputLength: 10 }), { code: "ERR_BUFFER_TOO_LARGE" });
    assert.throws(() => zlib.gzipSync("", { level: 10 }), { code: "ERR_OUT_OF_RANGE" });
  },

  "every window and level works"() {
    for (let windowBits = 9; windowBits <= 15; windowBits++) {
      const options = { windowBits, level: windowBits - 9, memLevel: windowBits - 8, strategy: windowBits % 5 };
      assert.ok(text.equals(zlib.inflateSync(zlib.deflateSync(text, options), options)));
    }
  },

  "a dictionary is needed at both ends"() {
    const dictionary = Buffer.from("a dictionary");
    const packed = zlib.deflateSync("a dictionary word", { dictionary });
    assert.equal(String(zlib.inflateSync(packed, { dictionary })), "a dictionary word");
    assert.throws(() => zlib.inflateSync(packed), { code: "Z_NEED_DICT" });
  },

  async "a flush makes all so far readable, and the level can change"() {
    const stream = zlib.createDeflate();
    const pieces = [];
    stream.on("data", (piece) => pieces.push(piece)).write("so far");
    await new Promise((resolve) => stream.flush(resolve));
    assert.equal(
      String(zlib.inflateSync(Buffer.concat(pieces), { finishFlush: zlib.constants.Z_SYNC_FLUSH })),
      "so far",
    );
    await new Promise((resolve) => stream.params(0, 0, resolve));
    await new Promise((resolve) => stream.end("z".repeat(500)).on("end", resolve));
    assert.ok(Buffer.concat(pieces).length > 500);
    assert.equal(zlib.inflateSync(Buffer.concat(pieces)).length, 506);
  },

  async "output waits to be read"() {
    const stream = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(4e6)));
    await sleep(10);
    assert.ok(stream.readableLength < 2e5);
    assert.equal((await buffer(stream)).length, 4e6);
  },
});
