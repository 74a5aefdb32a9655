// `node:querystring`.

/** @param {unknown} value */
function escape(value) {
  const text = typeof value === "string" ? value : String(value);
  if (text.isWellFormed()) return encodeURIComponent(text);
  throw new (require("internal/errors").defineError(
    "ERR_INVALID_URI",
    /** @type {any} */ (URIError),
    "URI malformed",
  ))();
}

/** Decodes the escapes that are whole, and leaves the others. @param {string} text @param {boolean} [decodesSpaces] */
function unescapeBuffer(text, decodesSpaces) {
  const { Buffer } = require("buffer");
  const parts = (decodesSpaces ? text.replaceAll("+", " ") : text).split(/%([\da-f]{2})/i);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 === 1 ? "hex" : "utf8")));
}

/** @param {string} text @param {boolean} [decodesSpaces] @returns {string} */
function unescape(text, decodesSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return unescapeBuffer(text, decodesSpaces).toString();
  }
}

/** @param {unknown} value */
function primitiveText(value) {
  const hasText = ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value);
  return hasText ? String(value) : "";
}

/**
 * @param {any} object @param {string} [separator] @param {string} [equals]
 * @param {{ encodeURIComponent?: Function }} [options]
 */
function stringify(object, separator, equals, options) {
  if (typeof object !== "object" || object === null) return "";
  const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
  const fields = [];
  for (const [key, entry] of Object.entries(object)) {
    for (const value of Array.isArray(entry) ? entry : [entry])
      fields.push(encode(key) + (equals || "=") + encode(primitiveText(value)));
  }
  return fields.join(separator || "&");
}

/**
 * @param {string} query @param {string} [separator] @param {string} [equals]
 * @param {{ maxKeys?: number, decodeURIComponent?: Function }} [options]
 * @returns {Record<string, string | string[]>}
 */
function parse(query, separator, equals, options) {
  const object = Object.create(null);
  if (typeof query !== "string") return object;
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : 1000;
  const decoder = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;
  const sign = String(equals || "=");

  /** @param {string} text @returns {string} */
  function decode(text) {
    if (text === "" || (decoder === unescape && !text.includes("%"))) return text.replaceAll("+", " ");
    const spaced = text.replaceAll("+", "%20");
    try {
      return decoder(spaced);
    } catch {
      return unescape(spaced);
    }
  }

  for (const field of query.split(String(separator || "&"), maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined)) {
    if (field === "") continue;
    const split = field.indexOf(sign);
    const key = decode(split < 0 ? field : field.slice(0, split));
    const value = split < 0 ? "" : decode(field.slice(split + sign.length));
    if (object[key] === undefined) object[key] = value;
    else if (Array.isArray(object[key])) object[key].push(value);
    else object[key] = [object[key], value];
  }
  return object;
}

const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };

module.exports = querystring;
