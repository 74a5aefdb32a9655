// `node:buffer`: the methods of `Buffer` that deal in text and ranges, and the module's exports.

const { Buffer, Bytes, MAX_LENGTH, fromString, isAnyArrayBuffer, wrap } = require("internal/buffer/create");
const encodings = require("internal/buffer/encodings");
const search = require("internal/buffer/search");
const { customInspect, defineLazy, defineMembers, unsupported } = require("internal/util");
const { rangeError, typeError, validateInteger, validateString, valueError } = require("internal/validators");

const native = binding("buffer");
const fillBytes = Uint8Array.prototype.fill;

/** As V8's, which programs use to tell what they can read whole. */
const MAX_STRING_LENGTH = 2 ** 29 - 24;
/** Up to this many bytes are copied one by one, which spares a view. */
const SHORT_COPY = 48;

/** An integer from 0 to `length`. @param {any} index @param {number} length */
const clamp = (index, length) => Math.min(Math.max(Math.trunc(index) || 0, 0), length);

/** As `clamp`, with a negative index counted from the end. @param {any} index @param {number} length */
const fromEitherEnd = (index, length) => clamp(index <= -1 ? length + Math.trunc(index) : index, length);

/** @param {Uint8Array} bytes @param {any} start @param {any} end @param {number} encoding */
function toText(bytes, start, end, encoding) {
  const from = clamp(start, bytes.length);
  const to = end === undefined ? bytes.length : clamp(end, bytes.length);
  return to <= from ? "" : encodings.decode(bytes, from, to, encoding);
}

/** @param {Uint8Array} bytes @param {string} text @param {any} offset @param {any} length @param {number} encoding */
function writeText(bytes, text, offset = 0, length = bytes.length, encoding) {
  validateInteger(offset, "offset", 0, bytes.length);
  validateInteger(length, "length", 0, bytes.length);
  validateString(text, "string");
  return encodings.write(bytes, text, offset, Math.min(length, bytes.length - offset), encoding);
}

/** Reverses each run of `size` bytes. @param {Uint8Array} bytes @param {number} size */
function swap(bytes, size) {
  if (bytes.length % size !== 0) {
    const { defineError } = require("internal/errors");
    throw new (defineError("ERR_INVALID_BUFFER_SIZE", RangeError, "Buffer size must be a multiple of %s-bits"))(
      size * 8,
    );
  }
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

/** @param {any} value @param {string} name @param {number} fallback */
function copyIndex(value, name, fallback) {
  const index = value === undefined ? fallback : Math.floor(value) || 0;
  if (index < 0) throw rangeError(name, ">= 0", index);
  return index;
}

Object.assign(Buffer, {
  /** @param {unknown} value */
  isBuffer(value) {
    return value instanceof Bytes;
  },

  compare: search.compare,

  /** @param {unknown} name */
  isEncoding(name) {
    return typeof name === "string" && name !== "" && encodings.findEncoding(name) !== undefined;
  },

  /** @param {string | ArrayBufferView | ArrayBufferLike} source @param {string} [encoding] */
  byteLength(source, encoding) {
    if (typeof source === "string")
      return encodings.byteLength(source, encodings.findEncoding(encoding) ?? encodings.UTF8);
    if (ArrayBuffer.isView(source) || isAnyArrayBuffer(source)) return source.byteLength;
    throw typeError("string", ["string", "Buffer", "ArrayBuffer"], source);
  },
});

Object.assign(Buffer.prototype, require("internal/buffer/numbers"), search.methods);

defineMembers(Buffer.prototype, {
  /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
  toString(encoding, start, end) {
    return toText(this, start, end, encodings.requireEncoding(encoding));
  },

  /**
   * The encoding can follow any argument.
   * @param {string} text @param {any} [offset] @param {any} [length] @param {string} [encoding]
   */
  write(text, offset, length, encoding) {
    if (typeof offset === "string" && length === undefined) return this.write(text, 0, undefined, offset);
    if (typeof length === "string") return this.write(text, offset, undefined, length);
    return writeText(this, text, offset, length, encodings.requireEncoding(encoding));
  },

  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },

  /** @param {number} [start] @param {number} [end] */
  subarray(start, end) {
    const from = fromEitherEnd(start, this.length);
    const to = end === undefined ? this.length : fromEitherEnd(end, this.length);
    return new Bytes(this.buffer, this.byteOffset + from, Math.max(to - from, 0));
  },

  /** Shares the bytes, unlike a typed array's `slice`. @param {number} [start] @param {number} [end] */
  slice(start, end) {
    return this.subarray(start, end);
  },

  /**
   * @param {Uint8Array} target @param {number} [targetStart] @param {number} [sourceStart] @param {number} [sourceEnd]
   */
  copy(target, targetStart, sourceStart, sourceEnd) {
    if (!ArrayBuffer.isView(target)) throw typeError("target", ["Buffer", "Uint8Array"], target);
    const bytes = wrap(target);
    const to = copyIndex(targetStart, "targetStart", 0);
    const from = copyIndex(sourceStart, "sourceStart", 0);
    if (from > this.length) throw rangeError("sourceStart", `>= 0 && <= ${this.length}`, from);
    const end = Math.min(copyIndex(sourceEnd, "sourceEnd", this.length), this.length);
    const count = Math.min(end - from, bytes.length - to);
    if (count <= 0) return 0;
    if (count <= SHORT_COPY && bytes.buffer !== this.buffer) {
      for (let index = 0; index < count; index++) bytes[to + index] = this[from + index];
    } else {
      bytes.set(count === this.length ? this : new Uint8Array(this.buffer, this.byteOffset + from, count), to);
    }
    return count;
  },

  /** @param {any} value @param {any} [start] @param {any} [end] @param {string} [encoding] */
  fill(value, start = 0, end = this.length, encoding = undefined) {
    if (typeof value === "string" && typeof start === "string") return this.fill(value, 0, this.length, start);
    if (typeof value === "string" && typeof end === "string") return this.fill(value, start, this.length, end);
    validateInteger(start, "offset", 0, MAX_LENGTH);
    validateInteger(end, "end", 0, this.length);
    if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value))) {
      return fillBytes.call(this, value, start, end);
    }
    const pattern = typeof value === "string" ? fromString(value, encodings.requireEncoding(encoding)) : wrap(value);
    if (start >= end) return this;
    if (pattern.length === 0) throw valueError("value", value);
    this.set(pattern.subarray(0, end - start), start);
    for (let done = pattern.length; done < end - start; done *= 2) {
      this.copyWithin(start + done, start, Math.min(start + done, end - done));
    }
    return this;
  },

  swap16() {
    return swap(this, 2);
  },

  swap32() {
    return swap(this, 4);
  },

  swap64() {
    return swap(this, 8);
  },

  /** @param {number} [depth] @param {object} [options] */
  [customInspect](depth, options) {
    const limit = module.exports.INSPECT_MAX_BYTES;
    const hidden = this.length - limit;
    const parts = [this.toString("hex", 0, limit).replace(/..(?!$)/g, "$& ")];
    if (hidden > 0) parts[0] += ` ... ${hidden} more byte${hidden > 1 ? "s" : ""}`;
    // Listing the keys of a long buffer would list all its indices.
    const extras = hidden > 0 ? [] : Object.keys(this).slice(this.length);
    for (const key of extras) parts.push(`${key}: ${require("internal/util/inspect").inspect(this[key], options)}`);
    return `<${this.constructor.name} ${parts.filter(Boolean).join(", ")}>`;
  },

  get parent() {
    return this instanceof Bytes ? this.buffer : undefined;
  },

  get offset() {
    return this instanceof Bytes ? this.byteOffset : undefined;
  },
});
Buffer.prototype.inspect = Buffer.prototype[customInspect];
Buffer.prototype.toLocaleString = Buffer.prototype.toString;

// Undocumented, but packages call them for speed: `utf8Slice`, `latin1Write` and the like.
encodings.NAMES.forEach((name, encoding) => {
  const prefix = name === "utf16le" ? "ucs2" : name;
  Buffer.prototype[`${prefix}Slice`] = function (/** @type {number} */ start, /** @type {number} */ end) {
    return toText(this, start, end, encoding);
  };
  Buffer.prototype[`${prefix}Write`] = function (/** @type {string} */ text, offset = 0, length = Infinity) {
    return writeText(this, text, offset, Math.min(length, this.length), encoding);
  };
});

/** @param {unknown} input */
function wholeBytes(input) {
  if (ArrayBuffer.isView(input) || isAnyArrayBuffer(input)) return input;
  throw typeError("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
}

/** A character that `to` lacks becomes "?". @param {Uint8Array} source @param {string} from @param {string} to */
function transcode(source, from, to) {
  search.validateBytes(source, "source");
  const text = wrap(source).toString(from);
  const lacking = { ascii: /[^\p{ASCII}]/gu, latin1: /[\u0100-\u{10ffff}]/gu }[encodings.normalizeEncoding(to)];
  return Buffer.from(lacking ? text.replace(lacking, "?") : text, to);
}

module.exports = {
  Buffer,
  SlowBuffer: function SlowBuffer(/** @type {number} */ size) {
    return Buffer.allocUnsafeSlow(size);
  },
  transcode,
  /** @param {unknown} input @returns {boolean} */
  isUtf8: (input) => native.isUtf8(wholeBytes(input)),
  /** @param {unknown} input @returns {boolean} */
  isAscii: (input) => native.isAscii(wholeBytes(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  INSPECT_MAX_BYTES: 50,
  resolveObjectURL: unsupported("buffer.resolveObjectURL"),
};
for (const name of ["atob", "btoa", "Blob", "File"]) defineLazy(module.exports, name, () => globalThis[name]);
