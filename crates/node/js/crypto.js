// `node:crypto`: hashes, HMAC, the keys derived by it, and random values. There are no ciphers or signatures.

const { defineLazy, forwardLazily, unsupported } = require("internal/util");
const { typeError } = require("internal/validators");

const hashes = () => require("internal/crypto/hash");

/** @type {Record<string, any>} */
const crypto = {
  createHash: (/** @type {string} */ algorithm, /** @type {object} */ options) =>
    new (hashes().Hash)(algorithm, options),
  createHmac: (/** @type {string} */ algorithm, /** @type {unknown} */ key, /** @type {object} */ options) =>
    new (hashes().Hmac)(algorithm, key, options),
  getHashes: () => [...hashes().NAMES],
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  getRandomValues: (/** @type {any} */ array) => globalThis.crypto.getRandomValues(array),

  /** @param {any} buf1 @param {any} buf2 @returns {boolean} */
  timingSafeEqual(buf1, buf2) {
    for (const [name, value] of Object.entries({ buf1, buf2 })) {
      if (ArrayBuffer.isView(value) || require("util/types").isAnyArrayBuffer(value)) continue;
      throw typeError(name, ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value);
    }
    if (buf1.byteLength === buf2.byteLength) return binding("crypto").timingSafeEqual(buf1, buf2);
    const message = "Input buffers must have the same byte length";
    throw new (require("internal/errors").defineError("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", RangeError, message))();
  },

  constants: Object.freeze({}),
};

const RANDOM = ["randomBytes", "pseudoRandomBytes", "randomFill", "randomFillSync", "randomInt", "randomUUID"];
forwardLazily(crypto, RANDOM, () => require("internal/crypto/random"));
forwardLazily(crypto, ["hash"], hashes);
forwardLazily(crypto, ["pbkdf2", "pbkdf2Sync", "hkdf", "hkdfSync"], () => require("internal/crypto/derive"));
forwardLazily(crypto, ["createSecretKey"], () => require("internal/crypto/keys"));
defineLazy(crypto, "Hash", () => hashes().Hash);
defineLazy(crypto, "Hmac", () => hashes().Hmac);
defineLazy(crypto, "KeyObject", () => require("internal/crypto/keys").KeyObject);
defineLazy(crypto, "webcrypto", () => globalThis.crypto);
defineLazy(crypto, "subtle", () => globalThis.crypto.subtle);

// These exist so that a package that imports them by name still loads.
const LACKING = `
  createCipheriv createDecipheriv createSign createVerify sign verify createPublicKey createPrivateKey generateKey
  generateKeySync generateKeyPair generateKeyPairSync generatePrime generatePrimeSync checkPrime checkPrimeSync scrypt
  scryptSync publicEncrypt publicDecrypt privateEncrypt privateDecrypt createECDH createDiffieHellman getDiffieHellman
  diffieHellman getCipherInfo X509Certificate`;
for (const name of LACKING.trim().split(/\s+/)) crypto[name] = unsupported(`crypto.${name}`);

module.exports = crypto;
