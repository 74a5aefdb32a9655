// `node:stream/web`: the streams of the WHATWG standard, which are globals too. No reader can bring its own buffer.

const { defineLazy, unsupported } = require("internal/util");

class CountQueuingStrategy {
  /** @param {{ highWaterMark: number }} options */
  constructor({ highWaterMark }) {
    this.highWaterMark = Number(highWaterMark);
  }

  size() {
    return 1;
  }
}

class ByteLengthQueuingStrategy {
  /** @param {{ highWaterMark: number }} options */
  constructor({ highWaterMark }) {
    this.highWaterMark = Number(highWaterMark);
  }

  /** @param {{ byteLength: number }} chunk */
  size(chunk) {
    return chunk.byteLength;
  }
}

module.exports = { CountQueuingStrategy, ByteLengthQueuingStrategy };

const CLASSES = {
  source: ["ReadableStreamDefaultController"],
  readable: ["ReadableStream", "ReadableStreamDefaultReader"],
  writable: ["WritableStream", "WritableStreamDefaultWriter", "WritableStreamDefaultController"],
  transform: ["TransformStream", "TextEncoderStream", "TextDecoderStream"],
};
for (const [file, names] of Object.entries(CLASSES)) {
  for (const name of names) defineLazy(module.exports, name, () => require(`internal/web_streams/${file}`)[name]);
}
for (const name of ["ReadableStreamBYOBReader", "CompressionStream", "DecompressionStream"])
  module.exports[name] = unsupported(name);
