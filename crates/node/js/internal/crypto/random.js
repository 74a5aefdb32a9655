// Random values, from the system's generator.

const { Buffer } = require("buffer");
const { isAnyArrayBuffer } = require("internal/buffer/create");
const { rangeError, typeError, validateFunction, validateNumber } = require("internal/validators");

const { fillRandom } = binding("crypto");

/** Bytes for `randomInt` and `randomUUID`, fetched many at a time. Each is used once. */
const stock = Buffer.alloc(2048);
let stockUsed = stock.length;

/** Where `size` fresh bytes of the stock start. @param {number} size */
function draw(size) {
  if (stockUsed + size > stock.length) {
    fillRandom(stock);
    stockUsed = 0;
  }
  stockUsed += size;
  return stockUsed - size;
}

/**
 * Gives a result at once, or later to the callback if there is one.
 * @param {() => any} work @param {Function} [callback]
 */
function deliver(work, callback) {
  if (callback === undefined) return work();
  validateFunction(callback, "callback");
  return require("internal/background").runLater(work, callback);
}

/** @param {number} size @param {Function} [callback] */
function randomBytes(size, callback) {
  validateNumber(size, "size", 0, 2 ** 31 - 1);
  return deliver(prepareFill(Buffer.alloc(size)), callback);
}

/** @param {any} target @param {number} [offset] @param {number} [size] In elements, as `offset` is. */
function prepareFill(target, offset = 0, size = undefined) {
  const isView = ArrayBuffer.isView(target);
  if (!isView && !isAnyArrayBuffer(target)) throw typeError("buf", ["ArrayBuffer", "ArrayBufferView"], target);
  const unit = /** @type {any} */ (target).BYTES_PER_ELEMENT ?? 1;
  const length = target.byteLength / unit;
  validateNumber(offset, "offset", 0, length);
  const count = size ?? length - offset;
  validateNumber(count, "size", 0, 2 ** 31 - 1);
  if (offset + count > length) throw rangeError("size + offset", `<= ${target.byteLength}`, (offset + count) * unit);
  const start = (isView ? target.byteOffset : 0) + Math.trunc(offset) * unit;
  return () => {
    fillRandom(new Uint8Array(isView ? target.buffer : target, start, Math.trunc(count) * unit));
    return target;
  };
}

/** @param {any} target @param {number} [offset] @param {number} [size] */
function randomFillSync(target, offset, size) {
  return prepareFill(target, offset, size)();
}

/** @param {any} target @param {any[]} rest An offset and a size, both optional, and a callback. */
function randomFill(target, ...rest) {
  const callback = rest.pop() ?? null;
  deliver(prepareFill(target, rest[0], rest[1]), callback);
}

/** @param {number} min @param {any} [max] @param {Function} [callback] @returns {any} */
function randomInt(min, max, callback) {
  if (max === undefined || typeof max === "function") return randomInt(0, min ?? null, max);
  if (!Number.isSafeInteger(min)) throw typeError("min", "a safe integer", min);
  if (!Number.isSafeInteger(max)) throw typeError("max", "a safe integer", max);
  if (max <= min) throw rangeError("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= 2 ** 48) throw rangeError(min === 0 ? "max" : "max - min", `<= ${2 ** 48 - 1}`, range);
  return deliver(() => {
    // Drawing again above the last whole multiple of the range keeps all results equally likely.
    const limit = 2 ** 48 - (2 ** 48 % range);
    let drawn = limit;
    while (drawn >= limit) drawn = stock.readUIntBE(draw(6), 6);
    return min + (drawn % range);
  }, callback);
}

/** Version 4, by RFC 9562. */
function randomUUID() {
  const start = draw(16);
  stock[start + 6] = (stock[start + 6] & 0x0f) | 0x40;
  stock[start + 8] = (stock[start + 8] & 0x3f) | 0x80;
  const hex = stock.toString("hex", start, start + 16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

module.exports = { randomBytes, pseudoRandomBytes: randomBytes, randomFill, randomFillSync, randomInt, randomUUID };
