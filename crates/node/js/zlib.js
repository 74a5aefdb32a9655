// `node:zlib`: deflate and gzip. The work is done on the script's thread, even by the functions that take a callback.

const { Buffer } = require("buffer");
const { isAnyArrayBuffer } = require("internal/buffer/create");
const { defineLazy, unsupported } = require("internal/util");
const { typeError, validateFunction, validateUint32 } = require("internal/validators");
const { Codec, constants, statuses } = require("internal/zlib/codec");

/** @type {Record<string, import("internal/zlib/codec").Format>} */
const FORMATS = {
  Deflate: { compresses: true, header: "zlib" },
  Inflate: { compresses: false, header: "zlib" },
  DeflateRaw: { compresses: true, header: "none" },
  InflateRaw: { compresses: false, header: "none" },
  Gzip: { compresses: true, header: "gzip" },
  Gunzip: { compresses: false, header: "gzip" },
  Unzip: { compresses: false, header: "either" },
};

/** @param {unknown} input @returns {ArrayBufferView} */
function toBytes(input) {
  if (ArrayBuffer.isView(input)) return input;
  if (typeof input === "string" || isAnyArrayBuffer(input)) return Buffer.from(input);
  throw typeError("buffer", ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], input);
}

/**
 * Checks the arguments, and gives the function that does the work.
 * @param {string} name @param {unknown} input @param {any} options
 */
function prepare(name, input, options) {
  const bytes = toBytes(input);
  if (options?.info) {
    const engine = new zlib[name](options);
    return () => ({ buffer: engine._processChunk(bytes, engine._finishFlushFlag), engine });
  }
  const codec = new Codec(FORMATS[name], options ?? {});
  return () => codec.convert(bytes, codec.finishFlush);
}

/** @type {Record<string, any>} */
const zlib = {
  constants,
  codes: Object.freeze(Object.fromEntries(Object.entries(statuses).flatMap((pair) => [pair, pair.toReversed()]))),

  /** @param {string | ArrayBufferView} data @param {number} [value] @returns {number} */
  crc32(data, value = 0) {
    if (typeof data !== "string" && !ArrayBuffer.isView(data))
      throw typeError("data", ["Buffer", "TypedArray", "DataView", "string"], data);
    validateUint32(value, "value");
    return binding("zlib").crc32(toBytes(data), value);
  },
};

/** @param {string} name */
const uncapitalized = (name) => name[0].toLowerCase() + name.slice(1);

for (const [name, format] of Object.entries(FORMATS)) {
  defineLazy(zlib, name, () => require("internal/zlib/stream").defineStream(name, format));
  zlib[`create${name}`] = (/** @type {object} */ options) => new zlib[name](options);
  zlib[`${uncapitalized(name)}Sync`] = (/** @type {unknown} */ input, /** @type {object} */ options) =>
    prepare(name, input, options)();
  zlib[uncapitalized(name)] = (
    /** @type {unknown} */ input,
    /** @type {any} */ options,
    /** @type {Function} */ last,
  ) => {
    const callback = typeof options === "function" ? options : last;
    validateFunction(callback, "callback");
    require("internal/background").runLater(prepare(name, input, callback === options ? undefined : options), callback);
  };
}

for (const name of ["BrotliCompress", "BrotliDecompress"]) {
  for (const key of [name, `create${name}`, uncapitalized(name), `${uncapitalized(name)}Sync`])
    zlib[key] = unsupported(`zlib.${key}`);
}
for (const [name, value] of Object.entries(constants)) Object.defineProperty(zlib, name, { value });

module.exports = zlib;
