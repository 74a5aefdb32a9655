// Secret keys, and the conversion of crypto's arguments to bytes.

const { Buffer } = require("buffer");
const { isAnyArrayBuffer, wrap } = require("internal/buffer/create");
const { typeError, validateOneOf } = require("internal/validators");

class KeyObject {
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = Buffer.from(bytes);
  }

  get type() {
    return "secret";
  }

  get symmetricKeySize() {
    return this.#bytes.length;
  }

  get [Symbol.toStringTag]() {
    return "KeyObject";
  }

  /** @param {{ format?: string }} [options] */
  export(options) {
    validateOneOf(options?.format, "options.format", [undefined, "buffer", "jwk"]);
    return options?.format === "jwk" ? { kty: "oct", k: this.#bytes.toString("base64url") } : Buffer.from(this.#bytes);
  }

  /** @param {KeyObject} other */
  equals(other) {
    if (!(other instanceof KeyObject)) throw typeError("otherKeyObject", "KeyObject", other);
    return this.#bytes.length === other.#bytes.length && binding("crypto").timingSafeEqual(this.#bytes, other.#bytes);
  }
}

/** @param {unknown} value @param {string} name @param {string} [encoding] @returns {any} */
function toBytes(value, name, encoding) {
  if (ArrayBuffer.isView(value)) return wrap(value);
  if (typeof value === "string") return Buffer.from(value, encoding === "buffer" ? undefined : encoding);
  if (isAnyArrayBuffer(value)) return Buffer.from(value);
  if (value instanceof KeyObject) return value.export();
  throw typeError(name, ["string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"], value);
}

/** @param {unknown} key @param {string} [encoding] */
function createSecretKey(key, encoding) {
  return new KeyObject(toBytes(key, "key", encoding));
}

module.exports = { KeyObject, createSecretKey, toBytes };
