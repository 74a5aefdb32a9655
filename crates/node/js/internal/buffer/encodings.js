// The encodings of `Buffer`: their names, and conversion between strings and bytes.

const native = binding("buffer");

/** In the order of `Encoding` in library/encoding.rs. An encoding is passed about as its place here. */
const NAMES = ["utf8", "utf16le", "latin1", "ascii", "base64", "base64url", "hex"];
const UTF8 = 0;
const UTF16 = 1;

/** Up to this length, a loop here is quicker than a call to Rust. */
const SHORT = 24;

const BY_NAME = new Map(NAMES.map((name, index) => [name, index]));
BY_NAME.set("utf-8", UTF8).set("utf-16le", UTF16).set("ucs2", UTF16).set("ucs-2", UTF16).set("binary", 2);

/** The encoding of that name, if there is one. No name means UTF-8. @param {unknown} name */
function findEncoding(name) {
  if (name === undefined || name === null || name === "" || name === "utf8") return UTF8;
  return BY_NAME.get(/** @type {string} */ (name)) ?? BY_NAME.get(String(name).toLowerCase());
}

/** @param {unknown} name */
function requireEncoding(name) {
  const encoding = findEncoding(name);
  if (encoding === undefined) throw new (require("internal/errors").codes.ERR_UNKNOWN_ENCODING)(name);
  return encoding;
}

/** The usual spelling of an encoding's name, if it is known. @param {unknown} name @returns {string | undefined} */
function normalizeEncoding(name) {
  return NAMES[findEncoding(name)];
}

/** @param {string} text */
function isShortAscii(text) {
  if (text.length > SHORT) return false;
  let bits = 0;
  for (let index = 0; index < text.length; index++) bits |= text.charCodeAt(index);
  return bits < 0x80;
}

/** @param {string} text @param {number} encoding @returns {number} */
function byteLength(text, encoding) {
  switch (NAMES[encoding]) {
    case "utf8":
      return isShortAscii(text) ? text.length : native.utf8Length(text);
    case "utf16le":
      return text.length * 2;
    case "hex":
      return text.length >>> 1;
    case "base64":
    case "base64url":
      return Math.floor(((text.length - (text.endsWith("==") ? 2 : Number(text.endsWith("=")))) * 3) / 4);
    default:
      return text.length;
  }
}

/**
 * Writes the whole characters of `text` that fit in `room` bytes, and gives how many bytes that took.
 * @param {Uint8Array} bytes @param {string} text @param {number} offset @param {number} room @param {number} encoding
 * @returns {number}
 */
function write(bytes, text, offset, room, encoding) {
  if (encoding !== UTF8 || text.length > room || !isShortAscii(text)) {
    return native.write(bytes, text, offset, offset + room, encoding);
  }
  for (let index = 0; index < text.length; index++) bytes[offset + index] = text.charCodeAt(index);
  return text.length;
}

/** @type {(text: string, encoding: number) => ArrayBuffer} */
const encode = native.encode;
/** @type {(bytes: ArrayBufferView, start: number, end: number, encoding: number) => string} */
const decode = native.decode;

module.exports = {
  NAMES,
  UTF8,
  UTF16,
  findEncoding,
  requireEncoding,
  normalizeEncoding,
  byteLength,
  write,
  encode,
  decode,
};
