// `node:string_decoder`: decodes a series of buffers without splitting a character between two of them.

const { Buffer } = require("buffer");
const { wrap } = require("internal/buffer/create");
const { NAMES, requireEncoding } = require("internal/buffer/encodings");
const { defineMembers } = require("internal/util");
const { typeError } = require("internal/validators");

/** The bytes that wait for the rest of their character. */
const kHeld = Symbol("held");
const NOTHING = Buffer.alloc(0);

/** The length of the UTF-8 character that begins with `byte`. @param {number} byte */
function utf8Size(byte) {
  if (byte < 0xc0 || byte >= 0xf8) return 1;
  return byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
}

/** How many of the last bytes cannot be decoded yet. @param {Uint8Array} bytes @param {string} encoding */
function unfinishedLength(bytes, encoding) {
  const { length } = bytes;
  if (encoding === "utf8") {
    for (let count = 1; count <= 3 && count <= length; count++) {
      const byte = bytes[length - count];
      if ((byte & 0xc0) !== 0x80) return utf8Size(byte) > count ? count : 0;
    }
  } else if (encoding === "utf16le") {
    const odd = length % 2;
    const endsInLeadSurrogate = (bytes[length - odd - 1] & 0xfc) === 0xd8;
    return endsInLeadSurrogate ? odd + 2 : odd;
  }
  return encoding.startsWith("base64") ? length % 3 : 0;
}

/** @constructor @param {string} [encoding] */
function StringDecoder(encoding) {
  this.encoding = NAMES[requireEncoding(encoding)];
  this[kHeld] = NOTHING;
}

/** @param {string | ArrayBufferView} chunk @returns {string} */
StringDecoder.prototype.write = function write(chunk) {
  if (typeof chunk === "string") return chunk;
  if (!ArrayBuffer.isView(chunk)) throw typeError("buf", ["Buffer", "TypedArray", "DataView"], chunk);
  const bytes = this[kHeld] === NOTHING ? wrap(chunk) : Buffer.concat([this[kHeld], wrap(chunk)]);
  const end = bytes.length - unfinishedLength(bytes, this.encoding);
  // A copy, since the caller may fill its buffer again.
  this[kHeld] = end === bytes.length ? NOTHING : Buffer.from(bytes.subarray(end));
  return bytes.toString(this.encoding, 0, end);
};

/** @param {string | ArrayBufferView} [chunk] @returns {string} */
StringDecoder.prototype.end = function end(chunk) {
  const text = chunk === undefined ? "" : this.write(chunk);
  const rest = this[kHeld].toString(this.encoding);
  this[kHeld] = NOTHING;
  return text + rest;
};

defineMembers(StringDecoder.prototype, {
  /** @param {any} bytes @param {number} offset */
  text(bytes, offset) {
    this[kHeld] = NOTHING;
    return this.write(bytes.subarray(offset));
  },

  get lastChar() {
    return Buffer.concat([this[kHeld]], 4);
  },

  get lastTotal() {
    const held = this[kHeld];
    if (held === NOTHING) return 0;
    if (this.encoding === "utf8") return utf8Size(held[0]);
    return this.encoding === "utf16le" ? (held.length > 1 ? 4 : 2) : 3;
  },

  get lastNeed() {
    return this.lastTotal - this[kHeld].length;
  },
});

module.exports = { StringDecoder };
