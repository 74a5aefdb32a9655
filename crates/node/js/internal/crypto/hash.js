// Hashes and HMAC.

const { Buffer } = require("buffer");
const { UTF8, findEncoding } = require("internal/buffer/encodings");
const { Transform } = require("internal/stream/transform");
const { defineMembers } = require("internal/util");
const { typeError, validateString, valueError } = require("internal/validators");

const native = binding("crypto");
/** @type {string[]} */
const NAMES = native.names;
const kHandle = Symbol("handle");
const kIsDone = Symbol("isDone");

/** @param {string} name */
const squeeze = (name) => name.toLowerCase().replace(/^(rsa|ssl3)-|withrsaencryption$|(?<=^sha)2-|[-/_]/g, "");

/** The place in `NAMES` of the algorithm with one of OpenSSL's names, or -1. @param {string} name */
function findAlgorithm(name) {
  if (NAMES.includes(name)) return NAMES.indexOf(name);
  const wanted = squeeze(name).replace(/^(rmd160|ripemd)$/, "ripemd160");
  return NAMES.findIndex((known) => squeeze(known) === wanted);
}

/** @param {string} name @param {string} argument */
function requireAlgorithm(name, argument) {
  validateString(name, argument);
  const algorithm = findAlgorithm(name);
  if (algorithm >= 0) return algorithm;
  throw new (require("internal/errors").defineError("ERR_CRYPTO_INVALID_DIGEST", TypeError, "Invalid digest: %s"))(
    name,
  );
}

/** @param {any} hasher */
function refuseIfDone(hasher) {
  if (hasher[kIsDone])
    throw new (require("internal/errors").defineError("ERR_CRYPTO_HASH_FINALIZED", Error, "Digest already called"))();
}

/** @param {object} handle @param {unknown} data @param {string} [encoding] */
function update(handle, data, encoding) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data))
    throw typeError("data", ["string", "Buffer", "TypedArray", "DataView"], data);
  if (encoding === "hex" && typeof data === "string" && data.length % 2 !== 0) {
    throw valueError("encoding", encoding, `is invalid for data of length ${data.length}`);
  }
  native.update(handle, data, findEncoding(encoding) ?? UTF8);
}

/** A string if `encoding` names one, and otherwise a buffer. @param {object} handle @param {string} [encoding] */
function digest(handle, encoding) {
  const result = native.digest(handle, encoding ? findEncoding(encoding) : undefined);
  return typeof result === "string" ? result : Buffer.from(result);
}

const hasherPrototype = Object.create(Transform.prototype);

// Hashers are transform streams, but few are used so. One is set up as a stream when its state is first asked for.
for (const key of ["_readableState", "_writableState"]) {
  Object.defineProperty(hasherPrototype, key, {
    configurable: true,
    get() {
      if (!Object.hasOwn(this, kHandle)) return undefined;
      Transform.call(this, this._options);
      return this[key];
    },
    set(value) {
      Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

defineMembers(hasherPrototype, {
  _options: undefined,
  [kHandle]: undefined,
  [kIsDone]: false,

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    refuseIfDone(this);
    update(this[kHandle], data, encoding);
    return this;
  },

  /** @param {unknown} chunk @param {string} encoding @param {Function} callback */
  _transform(chunk, encoding, callback) {
    update(this[kHandle], chunk, encoding);
    callback();
  },

  /** @param {Function} callback */
  _flush(callback) {
    callback(null, digest(this[kHandle]));
  },
});

/** @type {any} */
const Hash = function Hash(/** @type {any} */ algorithm, /** @type {any} */ options) {
  if (!new.target) return new Hash(algorithm, options);
  if (typeof algorithm === "object" && algorithm?.[kHandle]) {
    this[kHandle] = native.copy(algorithm[kHandle]);
  } else {
    validateString(algorithm, "algorithm");
    const index = findAlgorithm(algorithm);
    if (index < 0) throw new Error("Digest method not supported");
    this[kHandle] = native.newHash(index);
  }
  if (options?.outputLength !== undefined && options.outputLength !== digest(this[kHandle]).length) {
    throw Object.assign(new Error("Invalid XOF digest length"), { code: "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH" });
  }
  this._options = options;
};

/** @type {any} */
const Hmac = function Hmac(/** @type {string} */ algorithm, /** @type {unknown} */ key, /** @type {any} */ options) {
  if (!new.target) return new Hmac(algorithm, key, options);
  const index = requireAlgorithm(algorithm, "hmac");
  this[kHandle] = native.newHmac(index, require("internal/crypto/keys").toBytes(key, "key", options?.encoding));
  this._options = options;
};

Object.setPrototypeOf(Hash.prototype, hasherPrototype);
Object.setPrototypeOf(Hmac.prototype, hasherPrototype);

defineMembers(Hash.prototype, {
  /** @param {object} [options] */
  copy(options) {
    refuseIfDone(this);
    return new Hash(this, options);
  },

  /** @param {string} [encoding] */
  digest(encoding) {
    refuseIfDone(this);
    this[kIsDone] = true;
    return digest(this[kHandle], encoding);
  },
});

/** A second digest is empty. @param {string} [encoding] */
Hmac.prototype.digest = function (encoding) {
  if (this[kIsDone]) return encoding && encoding !== "buffer" ? "" : Buffer.alloc(0);
  this[kIsDone] = true;
  return digest(this[kHandle], encoding);
};

/** @param {string} algorithm @param {unknown} data @param {string | { outputEncoding?: string }} [output] */
function hash(algorithm, data, output) {
  const encoding = (typeof output === "object" ? output.outputEncoding : output) ?? "hex";
  if (encoding !== "buffer" && findEncoding(encoding) === undefined) throw valueError("outputEncoding", encoding);
  return new Hash(algorithm).update(data).digest(encoding);
}

module.exports = { NAMES, Hash, Hmac, hash, requireAlgorithm };
