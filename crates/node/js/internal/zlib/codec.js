// zlib's constants, and a compressor or decompressor with checked options.

const { Buffer } = require("buffer");
const { defineError } = require("internal/errors");
const { typeError, validateNumber, rangeError } = require("internal/validators");
const { isAnyArrayBuffer } = require("internal/buffer/create");

const native = binding("zlib");
const NOTHING = Buffer.alloc(0);

const TooLarge = defineError("ERR_BUFFER_TOO_LARGE", RangeError, "Cannot create a Buffer larger than %s bytes");

const statuses = {
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_NEED_DICT: 2,
  Z_ERRNO: -1,
  Z_STREAM_ERROR: -2,
  Z_DATA_ERROR: -3,
  Z_MEM_ERROR: -4,
  Z_BUF_ERROR: -5,
  Z_VERSION_ERROR: -6,
};

const constants = Object.freeze({
  ...{ Z_NO_FLUSH: 0, Z_PARTIAL_FLUSH: 1, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: 4, Z_BLOCK: 5 },
  ...statuses,
  ...{ Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 },
  ...{ Z_FILTERED: 1, Z_HUFFMAN_ONLY: 2, Z_RLE: 3, Z_FIXED: 4, Z_DEFAULT_STRATEGY: 0 },
  ...{ DEFLATE: 1, INFLATE: 2, GZIP: 3, GUNZIP: 4, DEFLATERAW: 5, INFLATERAW: 6, UNZIP: 7 },
  ...{ Z_MIN_WINDOWBITS: 8, Z_MAX_WINDOWBITS: 15, Z_DEFAULT_WINDOWBITS: 15 },
  ...{ Z_MIN_CHUNK: 64, Z_MAX_CHUNK: Infinity, Z_DEFAULT_CHUNK: 16384 },
  ...{ Z_MIN_MEMLEVEL: 1, Z_MAX_MEMLEVEL: 9, Z_DEFAULT_MEMLEVEL: 8 },
  ...{ Z_MIN_LEVEL: -1, Z_MAX_LEVEL: 9, Z_DEFAULT_LEVEL: -1 },
});

/** @typedef {{ compresses: boolean, header: "none" | "zlib" | "gzip" | "either" }} Format */

/** @param {unknown} value @param {string} name @param {number} min @param {number} max @param {number} fallback */
function setting(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  validateNumber(value, name);
  const number = /** @type {number} */ (value);
  if (!Number.isFinite(number)) throw rangeError(name, "a finite number", value);
  if (number < min || number > max)
    throw rangeError(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
  return Math.trunc(number);
}

/**
 * The window's size and the header, as the one number that zlib takes.
 * @param {Format} format @param {unknown} given
 */
function windowSetting({ compresses, header }, given) {
  // To a decompressor, zero means the size that the data asks for.
  const wanted = !compresses && !given ? undefined : given;
  const bits = Math.max(setting(wanted, "options.windowBits", compresses && header === "gzip" ? 9 : 8, 15, 15), 9);
  return { none: -bits, zlib: bits, gzip: bits + 16, either: bits + 32 }[header];
}

class Codec {
  #open;
  #handle;
  /** Output is cut from this, from `#used` on. */
  #space = NOTHING;
  #used = 0;

  /** @param {Format} format @param {any} options */
  constructor(format, options) {
    this.chunkSize = setting(options.chunkSize, "options.chunkSize", 64, Infinity, constants.Z_DEFAULT_CHUNK);
    this.flush = setting(options.flush, "options.flush", 0, 5, constants.Z_NO_FLUSH);
    this.finishFlush = setting(options.finishFlush, "options.finishFlush", 0, 5, constants.Z_FINISH);
    this.maxOutputLength = setting(options.maxOutputLength, "options.maxOutputLength", 1, Infinity, Infinity);
    this.strategy = setting(options.strategy, "options.strategy", 0, 4, 0);
    const windowBits = windowSetting(format, options.windowBits);
    const level = setting(options.level, "options.level", -1, 9, -1);
    const memLevel = setting(options.memLevel, "options.memLevel", 1, 9, 8);
    const { dictionary = NOTHING } = options;
    if (!ArrayBuffer.isView(dictionary) && !isAnyArrayBuffer(dictionary)) {
      throw typeError("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], dictionary);
    }
    const create = format.compresses ? native.newDeflate : native.newInflate;
    this.#open = () => create(windowBits, dictionary, level, memLevel, this.strategy);
    this.#handle = this.#open();
  }

  reset() {
    this.#handle = this.#open();
  }

  /** All output must have been flushed. @param {number} level */
  setLevel(level) {
    native.setLevel(this.#handle, level);
  }

  /** @param {ArrayBufferView} chunk */
  feed(chunk) {
    native.feed(this.#handle, chunk);
  }

  /** How much of the last chunk lay past the end of the compressed data. @returns {number} */
  unread() {
    return native.unread(this.#handle);
  }

  /** Gives how much of `target` it filled. @param {Uint8Array} target @param {number} flush @returns {number} */
  pull(target, flush) {
    try {
      return native.pull(this.#handle, target, flush);
    } catch (error) {
      error.errno = statuses[error.code];
      throw error;
    }
  }

  /** The output for the chunk that was fed. @param {number} flush @param {number} size Of each piece, at most. */
  *output(flush, size) {
    do {
      if (this.#used === this.#space.length) {
        this.#space = Buffer.allocUnsafeSlow(size);
        this.#used = 0;
      }
      const start = this.#used;
      this.#used += this.pull(this.#space.subarray(start), flush);
      if (this.#used > start) yield this.#space.subarray(start, this.#used);
    } while (this.#used === this.#space.length);
  }

  /** All the output for one chunk. @param {ArrayBufferView} chunk @param {number} flush @returns {any} */
  convert(chunk, flush) {
    this.feed(chunk);
    const pieces = [];
    let length = 0;
    for (const piece of this.output(flush, Math.max(this.chunkSize, Math.min(chunk.byteLength, 2 ** 20)))) {
      length += pieces[pieces.push(piece) - 1].length;
      if (length > this.maxOutputLength) throw new TooLarge(this.maxOutputLength);
    }
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }
}

module.exports = { Codec, constants, statuses, setting };
