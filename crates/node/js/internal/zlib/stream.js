// The stream classes of `node:zlib`.

const { Buffer } = require("buffer");
const { codes } = require("internal/errors");
const { defer, nextTick } = require("internal/loop");
const finished = require("internal/stream/finished");
const { Transform } = require("internal/stream/transform");
const { defineLazy, defineMembers, extend } = require("internal/util");
const { Codec, constants, setting } = require("internal/zlib/codec");

const kCodec = Symbol("codec");
/** Goes on with a chunk whose output filled the stream. */
const kContinue = Symbol("continue");
/** Marks an empty chunk that stands for a call of `flush`. */
const kFlush = Symbol("flush");

/**
 * One step, from a range of `input` to a range of `output`. Gives how much is left of each.
 * @param {Codec} codec @param {number} flush
 * @param {Uint8Array} input @param {number} inputStart @param {number} inputLength
 * @param {Uint8Array} output @param {number} outputStart @param {number} outputLength
 */
function writeSync(codec, flush, input, inputStart, inputLength, output, outputStart, outputLength) {
  codec.feed(input.subarray(inputStart, inputStart + inputLength));
  const written = codec.pull(output.subarray(outputStart, outputStart + outputLength), flush);
  return [codec.unread(), outputLength - written];
}

/** @type {any} */
const Zlib = function Zlib(/** @type {import("internal/zlib/codec").Format} */ format, /** @type {any} */ options) {
  this[kCodec] = new Codec(format, options ?? {});
  Transform.call(this, {
    ...options,
    encoding: undefined,
    objectMode: false,
    writableObjectMode: false,
    flush: undefined,
  });
  this.bytesWritten = 0;
  this[kContinue] = undefined;
  // These are undocumented, but packages such as tar and pngjs drive a stream synchronously through them.
  this._handle = { close() {}, writeSync: writeSync.bind(undefined, this[kCodec]) };
  this._chunkSize = this[kCodec].chunkSize;
  this._outOffset = 0;
  defineLazy(this, "_outBuffer", () => Buffer.alloc(this[kCodec].chunkSize));
  this._finishFlushFlag = this[kCodec].finishFlush;
};
extend(Zlib, Transform);

/** @param {any} stream @param {Uint8Array} chunk @param {number} flush @param {Function} callback */
function convert(stream, chunk, flush, callback) {
  /** @type {Codec} */
  const codec = stream[kCodec];
  codec.feed(chunk);
  const output = codec.output(flush, codec.chunkSize);

  function advance() {
    while (!stream.destroyed) {
      let step;
      try {
        step = output.next();
      } catch (error) {
        return stream.destroy(error);
      }
      if (step.done) break;
      if (!stream.push(step.value)) {
        stream[kContinue] = advance;
        return;
      }
    }
    stream.bytesWritten += chunk.length - codec.unread();
    if (codec.unread() > 0 && !stream.destroyed) stream.push(null);
    callback();
  }
  defer(advance);
}

defineMembers(Zlib.prototype, {
  /** @param {Uint8Array} chunk @param {string} encoding @param {Function} callback */
  _transform(chunk, encoding, callback) {
    convert(this, chunk, chunk[kFlush] ?? this[kCodec].flush, callback);
  },

  /** @param {Function} callback */
  _flush(callback) {
    convert(this, Buffer.alloc(0), this._finishFlushFlag, callback);
  },

  /** The input is finished though the last output may be unread. @param {Function} callback */
  _final(callback) {
    callback();
  },

  _read() {
    const advance = this[kContinue];
    this[kContinue] = undefined;
    if (advance) nextTick(advance);
    Transform.prototype._read.call(this);
  },

  /**
   * Undocumented, but the way that packages such as tar compress synchronously.
   * @param {Uint8Array} chunk @param {number} flush
   */
  _processChunk(chunk, flush) {
    const output = this[kCodec].convert(chunk, flush);
    this.bytesWritten += chunk.length - this[kCodec].unread();
    return output;
  },

  /** @param {number | Function} [kind] @param {(error?: any) => void} [callback] */
  flush(kind = constants.Z_FULL_FLUSH, callback = undefined) {
    if (typeof kind === "function") return this.flush(undefined, kind);
    if (!this.writableEnded) this.write(Object.assign(Buffer.alloc(0), { [kFlush]: kind }), callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once("end", callback);
  },

  /** @param {number} level @param {number} strategy @param {(error?: any) => void} [callback] */
  params(level, strategy, callback) {
    const newLevel = setting(level, "level", -1, 9, -1);
    if (setting(strategy, "strategy", 0, 4, 0) !== 0 || this[kCodec].strategy !== 0) {
      throw new codes.ERR_FEATURE_UNAVAILABLE_ON_PLATFORM("zlib's params with a strategy");
    }
    this.flush(constants.Z_SYNC_FLUSH, () => {
      this[kCodec].setLevel(newLevel);
      callback?.();
    });
  },

  reset() {
    this[kCodec].reset();
  },

  /** @param {(error?: any) => void} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
});

/** @param {string} name @param {import("internal/zlib/codec").Format} format */
function defineStream(name, format) {
  /** @type {any} */
  const Class = function (/** @type {object} */ options) {
    if (!(this instanceof Class)) return new Class(options);
    Zlib.call(this, format, options);
  };
  extend(Class, Zlib);
  return Object.defineProperty(Class, "name", { value: name });
}

module.exports = { defineStream };
