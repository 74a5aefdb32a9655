// The state of a readable side, and its buffer of chunks.

const { Buffer } = require("buffer");
const Queue = require("internal/queue");
const { SideState } = require("internal/stream/lifecycle");

class ReadableState extends SideState {
  /** @param {any} options @param {"readable"} [side] */
  constructor(options, side) {
    super(options, side);
    /** False for a duplex stream that was made without this side. */
    this.readable = true;
    /** @type {Queue<any>} */
    this.buffer = new Queue();
    /** Whether chunks are emitted as they come. Null until a consumer has chosen. @type {boolean | null} */
    this.flowing = null;
    /** Whether `pause` was called after the last `resume`. */
    this.paused = false;
    this.resumeScheduled = false;
    /** Whether `_read` has been called, and has not pushed yet. */
    this.reading = false;
    this.readingMore = false;
    /** Whether a consumer waits to be told of the next chunk. */
    this.needReadable = false;
    /** Whether it has been told, or will be in the next tick, and has not read since. */
    this.emittedReadable = false;
    this.readableListening = false;
    this.dataEmitted = false;
    this.endEmitted = false;
    /** @type {any[]} */
    this.pipes = [];
    /** The destinations that are full. @type {Set<any> | null} */
    this.awaitDrainWriters = null;
    /** @type {any} */
    this.decoder = null;
    /** @type {string | null} */
    this.encoding = null;
    if (options.encoding) this.decodeAs(options.encoding);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  /** From now on, and for what is buffered, chunks are strings. @param {string} encoding */
  decodeAs(encoding) {
    this.decoder = new (require("string_decoder").StringDecoder)(encoding);
    this.encoding = this.decoder.encoding;
    const text = this.buffer.takeAll().reduce((joined, chunk) => joined + this.decoder.write(chunk), "");
    this.length = 0;
    if (text !== "") this.store(text, false);
  }

  /** @param {any} chunk @param {boolean} goesFirst */
  store(chunk, goesFirst) {
    this.length += this.objectMode ? 1 : chunk.length;
    if (goesFirst) this.buffer.unshift(chunk);
    else this.buffer.push(chunk);
  }

  /** Whether the source should go on pushing. */
  hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  /** How much a `read` of `size` would get now. @param {number} size NaN for any amount. */
  available(size) {
    if (size <= 0 || this.length === 0) return 0;
    if (this.objectMode) return 1;
    if (Number.isNaN(size)) return this.flowing ? this.buffer.first().length : this.length;
    if (size <= this.length) return size;
    return this.ended ? this.length : 0;
  }

  /** Removes an amount that is available, as one chunk. @param {number} size */
  take(size) {
    const { buffer } = this;
    this.length -= size;
    if (this.objectMode || buffer.first().length === size) return buffer.shift();
    const parts = [];
    for (let missing = size; missing > 0; missing -= parts[parts.length - 1].length) {
      const chunk = buffer.first();
      if (chunk.length <= missing) {
        parts.push(buffer.shift());
      } else {
        parts.push(chunk.slice(0, missing));
        buffer.replaceFirst(chunk.slice(missing));
      }
    }
    if (parts.length === 1) return parts[0];
    return this.decoder ? parts.join("") : Buffer.concat(parts);
  }
}

module.exports = ReadableState;
