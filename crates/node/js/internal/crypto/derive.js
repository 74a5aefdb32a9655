// Keys derived by HMAC: PBKDF2 and HKDF.

const { Buffer } = require("buffer");
const { runLater } = require("internal/background");
const { Hmac, requireAlgorithm } = require("internal/crypto/hash");
const { toBytes } = require("internal/crypto/keys");
const { defineError } = require("internal/errors");
const { validateFunction, validateInt32 } = require("internal/validators");

const BadKeyLength = defineError("ERR_CRYPTO_INVALID_KEYLEN", RangeError, "Invalid key length");

// Each of these two checks its arguments, and gives the function that does the work.

/**
 * @param {unknown} password @param {unknown} salt @param {number} iterations @param {number} length
 * @param {string} digest
 */
function preparePbkdf2(password, salt, iterations, length, digest) {
  const algorithm = requireAlgorithm(digest, "digest");
  const inputs = [toBytes(password, "password"), toBytes(salt, "salt")].map((bytes) => Buffer.from(bytes));
  validateInt32(iterations, "iterations", 1);
  validateInt32(length, "keylen", 0);
  return () => {
    const key = Buffer.alloc(length);
    binding("crypto").pbkdf2(algorithm, ...inputs, iterations, key);
    return key;
  };
}

/**
 * RFC 5869.
 * @param {string} digest @param {unknown} material @param {unknown} salt @param {unknown} info @param {number} length
 */
function prepareHkdf(digest, material, salt, info, length) {
  requireAlgorithm(digest, "digest");
  const secret = new Hmac(digest, toBytes(salt, "salt")).update(toBytes(material, "ikm")).digest();
  const context = Buffer.from(toBytes(info, "info"));
  validateInt32(length, "length", 0);
  if (length > 255 * secret.length) throw new BadKeyLength();
  return () => {
    const key = Buffer.alloc(length);
    let block = Buffer.alloc(0);
    for (let index = 0; index * secret.length < length; index++) {
      block = new Hmac(digest, secret)
        .update(block)
        .update(context)
        .update(Buffer.of(index + 1))
        .digest();
      block.copy(key, index * secret.length);
    }
    return key.buffer;
  };
}

/** @param {Function} prepare */
function withCallback(prepare) {
  return (/** @type {any[]} */ ...values) => {
    const work = prepare(...values);
    validateFunction(values[prepare.length], "callback");
    runLater(work, values[prepare.length]);
  };
}

/** @param {Function} prepare */
function synchronous(prepare) {
  return (/** @type {any[]} */ ...values) => prepare(...values)();
}

module.exports = {
  pbkdf2: withCallback(preparePbkdf2),
  pbkdf2Sync: synchronous(preparePbkdf2),
  hkdf: withCallback(prepareHkdf),
  hkdfSync: synchronous(prepareHkdf),
};
