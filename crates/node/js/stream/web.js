// `node:stream/web`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "stream/web",
  "ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest " +
    "ReadableStreamDefaultController ReadableByteStreamController WritableStream WritableStreamDefaultWriter " +
    "WritableStreamDefaultController TransformStream TransformStreamDefaultController ByteLengthQueuingStrategy " +
    "CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream",
);
