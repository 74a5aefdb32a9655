// Comparing buffers, and searching in them.

const { fromString } = require("internal/buffer/create");
const { UTF8, UTF16, requireEncoding } = require("internal/buffer/encodings");
const { isUint8Array } = require("internal/util");
const { typeError, validateInteger } = require("internal/validators");

const native = binding("buffer");
const byteIndexOf = Uint8Array.prototype.indexOf;
const byteLastIndexOf = Uint8Array.prototype.lastIndexOf;

/** Most buffers that differ do so early, so this many bytes are compared without a call to Rust. */
const HEAD = 64;

/** @param {unknown} value @param {string} name */
function validateBytes(value, name) {
  if (!isUint8Array(value)) throw typeError(name, ["Buffer", "Uint8Array"], value);
}

/** @param {Uint8Array} left @param {Uint8Array} right @returns {number} */
function order(left, right) {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (left[index] !== right[index]) return left[index] < right[index] ? -1 : 1;
    if (index === HEAD) return native.compare(left, right);
  }
  return Math.sign(left.length - right.length);
}

/** @param {Uint8Array} buf1 @param {Uint8Array} buf2 */
function compare(buf1, buf2) {
  validateBytes(buf1, "buf1");
  validateBytes(buf2, "buf2");
  return order(buf1, buf2);
}

/** @param {Uint8Array} bytes @param {string} name @param {number} [start] @param {number} [end] */
function range(bytes, name, start = 0, end = bytes.length) {
  validateInteger(start, `${name}Start`, 0);
  validateInteger(end, `${name}End`, 0, bytes.length);
  return end - start === bytes.length ? bytes : bytes.subarray(start, end);
}

/**
 * @param {Uint8Array} bytes @param {any} value @param {any} offset @param {any} encodingName @param {boolean} isForward
 */
function find(bytes, value, offset, encodingName, isForward) {
  if (typeof offset === "string") return find(bytes, value, undefined, offset, isForward);
  let from = Math.trunc(+offset);
  if (Number.isNaN(from)) from = isForward ? 0 : bytes.length;
  if (typeof value === "number") return (isForward ? byteIndexOf : byteLastIndexOf).call(bytes, value & 0xff, from);
  if (typeof value !== "string" && !isUint8Array(value)) {
    throw typeError("value", ["number", "string", "Buffer", "Uint8Array"], value);
  }
  const encoding = encodingName === undefined ? UTF8 : requireEncoding(encodingName);
  const needle = typeof value === "string" ? fromString(value, encoding) : value;
  if (from < 0) from += bytes.length;
  if (from < 0 && !isForward && needle.length > 0) return -1;
  from = Math.min(Math.max(from, 0), bytes.length);
  if (needle.length === 0) return from;
  // In UTF-16, a match must begin where a unit does.
  let found = native.find(bytes, needle, encoding === UTF16 ? from - (from % 2) : from, isForward);
  while (encoding === UTF16 && found % 2 === 1)
    found = native.find(bytes, needle, found + (isForward ? 1 : -1), isForward);
  return found;
}

/** @type {Record<string, Function> & ThisType<Uint8Array>} */
const methods = {
  /** @param {Uint8Array} other */
  equals(other) {
    validateBytes(other, "otherBuffer");
    return this.length === other.length && order(this, other) === 0;
  },

  /**
   * @param {Uint8Array} target @param {number} [targetStart] @param {number} [targetEnd]
   * @param {number} [sourceStart] @param {number} [sourceEnd]
   */
  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    validateBytes(target, "target");
    const theirs = range(target, "target", targetStart, targetEnd);
    return order(range(this, "source", sourceStart, sourceEnd), theirs);
  },

  /** @param {any} value @param {number | string} [offset] @param {string} [encoding] */
  indexOf(value, offset, encoding) {
    return find(this, value, offset, encoding, true);
  },

  /** @param {any} value @param {number | string} [offset] @param {string} [encoding] */
  lastIndexOf(value, offset, encoding) {
    return find(this, value, offset, encoding, false);
  },

  /** @param {any} value @param {number | string} [offset] @param {string} [encoding] */
  includes(value, offset, encoding) {
    return find(this, value, offset, encoding, true) !== -1;
  },
};

module.exports = { compare, methods, validateBytes };
