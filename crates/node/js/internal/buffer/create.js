// The `Buffer` constructor, and the ways of making a buffer.

const encodings = require("internal/buffer/encodings");
const { isUint8Array } = require("internal/util");
const { typeError, validateArray, validateInteger, validateNumber } = require("internal/validators");

const MAX_LENGTH = 2 ** 32;
const SOURCES = ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"];

/** What buffers really are. `Buffer` shares its prototype, but can be called in ways that a typed array cannot. */
class Bytes extends Uint8Array {
  /** @param {any} [source] @param {number} [offset] @param {number} [length] */
  constructor(source, offset, length) {
    super(source, offset, length);
  }
}

/** @type {any} */
const Buffer = function Buffer(/** @type {any} */ source, /** @type {any} */ format, /** @type {any} */ length) {
  if (typeof source !== "number") return from(source, format, length);
  if (typeof format === "string") throw typeError("string", "string", source);
  return alloc(source);
};
Buffer.prototype = Bytes.prototype;
Buffer.prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Buffer.poolSize = 8192;

/** Small buffers are cut from one `ArrayBuffer`. @type {ArrayBuffer} */
let pool;
let poolLength = 0;
let poolUsed = 0;

/** @param {number} size @returns {any} */
function allocate(size) {
  if (size === 0 || size >= Buffer.poolSize >>> 1) return new Bytes(size);
  if (poolUsed + size > poolLength || pool.byteLength === 0) {
    poolLength = Buffer.poolSize;
    pool = new ArrayBuffer(poolLength);
    poolUsed = 0;
  }
  const bytes = new Bytes(pool, poolUsed, size);
  // Programs lay wider views over buffers, which must be aligned.
  poolUsed = (poolUsed + size + 7) & ~7;
  return bytes;
}

/** @param {number} size */
function checkedSize(size) {
  validateNumber(size, "size", 0, MAX_LENGTH);
  return Math.trunc(size);
}

/** @param {number} size @param {any} [fill] @param {string} [encoding] @returns {any} */
function alloc(size, fill, encoding) {
  /** @type {any} */
  const bytes = new Bytes(checkedSize(size));
  return fill === undefined || fill === 0 || size === 0 ? bytes : bytes.fill(fill, 0, bytes.length, encoding);
}

/** @param {number} size */
function allocUnsafe(size) {
  return allocate(checkedSize(size));
}

/** @param {number} size @returns {any} */
function allocUnsafeSlow(size) {
  return new Bytes(checkedSize(size));
}

/** @param {string} text @param {number} encoding @returns {any} */
function fromString(text, encoding) {
  if (text.length >= Buffer.poolSize >>> 1) return new Bytes(encodings.encode(text, encoding));
  const bytes = allocate(encodings.byteLength(text, encoding));
  const length = encodings.write(bytes, text, 0, bytes.length, encoding);
  return length === bytes.length ? bytes : bytes.subarray(0, length);
}

/** @param {ArrayBufferLike} buffer @param {any} offset @param {any} length */
function fromArrayBuffer(buffer, offset, length) {
  const start = +offset || 0;
  const room = buffer.byteLength - start;
  const size = length === undefined ? undefined : Math.max(+length || 0, 0);
  if (room < 0 || size > room) {
    throw new (require("internal/errors").codes.ERR_BUFFER_OUT_OF_BOUNDS)(room < 0 ? "offset" : "length");
  }
  return new Bytes(buffer, start, size);
}

/** @param {ArrayLike<number>} items */
function fromArrayLike(items) {
  if (typeof items.length !== "number" || !(items.length > 0)) return new Bytes(0);
  const bytes = allocate(Math.trunc(items.length));
  bytes.set(items);
  return bytes;
}

/** @param {any} value @returns {value is ArrayBufferLike} */
function isAnyArrayBuffer(value) {
  if (value instanceof ArrayBuffer) return true;
  return typeof value?.byteLength === "number" && require("util/types").isAnyArrayBuffer(value);
}

/** @param {any} source @param {any} [format] An encoding, or an offset. @param {number} [length] @returns {any} */
function from(source, format, length) {
  if (typeof source === "string") {
    return fromString(source, typeof format === "string" ? encodings.requireEncoding(format) : encodings.UTF8);
  }
  if (typeof source === "object" && source !== null) {
    if (isUint8Array(source) || Array.isArray(source)) return fromArrayLike(source);
    if (isAnyArrayBuffer(source)) return fromArrayBuffer(source, format, length);
    const value = source.valueOf?.();
    if (value !== source && value !== null && (typeof value === "string" || typeof value === "object")) {
      return from(value, format, length);
    }
    if (source.length !== undefined || isAnyArrayBuffer(source.buffer)) return fromArrayLike(source);
    if (source.type === "Buffer" && Array.isArray(source.data)) return fromArrayLike(source.data);
    const primitive = source[Symbol.toPrimitive]?.("string");
    if (typeof primitive === "string") return from(primitive, format);
  }
  throw typeError("first argument", SOURCES, source);
}

/** @param {number[]} items */
function of(...items) {
  return new Bytes(items);
}

/** @param {any} view @param {number} [offset] @param {number} [length] In elements, as `offset` is. */
function copyBytesFrom(view, offset = 0, length = Number.MAX_SAFE_INTEGER) {
  if (!require("util/types").isTypedArray(view)) throw typeError("view", "TypedArray", view);
  validateInteger(offset, "offset", 0);
  validateInteger(length, "length", 0);
  return fromArrayLike(wrap(view.subarray(offset, offset + length)));
}

/** @param {Uint8Array[]} list @param {number} [totalLength] @returns {any} */
function concat(list, totalLength) {
  validateArray(list, "list");
  if (list.length === 0) return new Bytes(0);
  let sum = 0;
  for (let index = 0; index < list.length; index++) {
    if (!isUint8Array(list[index])) throw typeError(`list[${index}]`, ["Buffer", "Uint8Array"], list[index]);
    sum += list[index].length;
  }
  if (totalLength !== undefined) validateInteger(totalLength, "length", 0, MAX_LENGTH);
  const length = totalLength ?? sum;
  const joined = length > sum ? new Bytes(length) : allocUnsafe(length);
  for (let index = 0, offset = 0; index < list.length && offset < length; index++) {
    const part = list[index];
    joined.set(offset + part.length > length ? part.subarray(0, length - offset) : part, offset);
    offset += part.length;
  }
  return joined;
}

/** A buffer over the very bytes of a view. @param {ArrayBufferView} view @returns {any} */
function wrap(view) {
  return view instanceof Bytes ? view : new Bytes(view.buffer, view.byteOffset, view.byteLength);
}

Object.assign(Buffer, { from, copyBytesFrom, of, alloc, allocUnsafe, allocUnsafeSlow, concat });

module.exports = { Buffer, Bytes, MAX_LENGTH, fromString, wrap, isAnyArrayBuffer };
