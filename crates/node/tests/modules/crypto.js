const assert = require("node:assert/strict");
const crypto = require("node:crypto");
const { Readable, Transform } = require("node:stream");
const { promisify } = require("node:util");

/** The start of the hash of "é", and of its HMAC with a key that is longer than a block. */
const DIGESTS = [
  ["blake2b512", "ac36d28fdffe", "da2278f2b8cc"],
  ["blake2s256", "decfc42429fe", "24678ec8dc04"],
  ["md5", "66ddcd97cfde", "22e1d19a84fb"],
  ["ripemd160", "955b38b84ca8", "10f599a9ee7c"],
  ["sha1", "bf15be717ac1", "66bd8fa0bad0"],
  ["sha224", "33dd9448e553", "c3adcd7ff38c"],
  ["sha256", "4a99557e4033", "4ac1da9b7671"],
  ["sha3-224", "6bf95fe72d7f", "8ecd29f3be44"],
  ["sha3-256", "9e9bf67e95b1", "75b1cdcfc0fb"],
  ["sha3-384", "91f77cc862cc", "3779a02c6b73"],
  ["sha3-512", "240f197bab9d", "4577d98a94d8"],
  ["sha384", "41a2ddb34dca", "8606b46629bf"],
  ["sha512", "9e2ad28633f2", "1da6a316c6c3"],
  ["sha512-224", "4a32dd2dbfbb", "ec8f02634d79"],
  ["sha512-256", "e08ef7b9eed5", "826cf0bb87ae"],
];

require("../support/suite.js")({
  "each algorithm gives its digest"() {
    for (const [name, hash, hmac] of DIGESTS) {
      assert.ok(crypto.getHashes().includes(name));
      assert.equal(
        crypto.createHash(name).update("c3", "hex").update(Buffer.of(0xa9)).digest("hex").slice(0, 12),
        hash,
      );
      assert.equal(crypto.createHmac(name, "k".repeat(200)).update("é").digest().toString("hex", 0, 6), hmac);
    }
    for (const alias of ["SHA256", "sha-256", "RSA-SHA256"])
      assert.equal(crypto.hash(alias, "é"), crypto.hash("sha256", "é"));
    assert.throws(() => crypto.createHash("sha0"), /Digest method not supported/);
  },

  "a hash can be copied, but not used after its digest"() {
    const hash = crypto.createHash("md5").update("a");
    assert.equal(hash.copy().update("b").digest("base64"), crypto.hash("md5", "ab", "base64"));
    assert.deepEqual(hash.digest(), crypto.hash("md5", "a", "buffer"));
    assert.throws(() => hash.update("b"), { code: "ERR_CRYPTO_HASH_FINALIZED" });
    assert.throws(() => crypto.createHash("md5").update(1), { code: "ERR_INVALID_ARG_TYPE" });
  },

  async "a hash is a stream"() {
    const hash = Readable.from(["a", "b"]).pipe(crypto.createHash("sha1"));
    assert.ok(hash instanceof Transform);
    assert.deepEqual(await hash.setEncoding("hex").toArray(), [crypto.hash("sha1", "ab")]);
    assert.deepEqual(crypto.createHash("sha1").end("ab").read(), crypto.hash("sha1", "ab", "buffer"));
  },

  async "keys are derived as RFC 6070 and RFC 5869 say"() {
    const key = await promisify(crypto.pbkdf2)("password", "salt", 2, 20, "sha1");
    assert.equal(key.toString("hex"), "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957");
    const derived = crypto.hkdfSync("sha256", crypto.createSecretKey(Buffer.alloc(22, 0x0b)), "", "", 42);
    assert.match(Buffer.from(derived).toString("hex"), /^8da4e775a563c18f.*faa4b61a96c8$/);
  },

  async "random values stay in their range, and vary"() {
    assert.notDeepEqual(crypto.randomBytes(16), await promisify(crypto.randomBytes)(16));
    const words = crypto.randomFillSync(new Uint32Array(6), 1, 4);
    assert.ok(words[0] === 0 && words[5] === 0 && words.some(Boolean));
    assert.deepEqual([...new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 2)))].sort(), [-1, 0, 1]);
    assert.match(crypto.randomUUID(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    assert.throws(() => crypto.randomInt(0), { code: "ERR_OUT_OF_RANGE" });
  },

  "secrets are compared only at equal lengths"() {
    assert.deepEqual(
      [1, 2].map((byte) => crypto.timingSafeEqual(Buffer.of(0, 1), Buffer.of(0, byte))),
      [true, false],
    );
    assert.throws(() => crypto.timingSafeEqual(Buffer.of(1), Buffer.of()), {
      code: "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH",
    });
  },
});
