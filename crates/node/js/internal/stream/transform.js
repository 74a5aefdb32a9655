// `Transform` and `PassThrough`: duplex streams whose output is computed from their input.

const Duplex = require("internal/stream/duplex");
const { streamError } = require("internal/stream/errors");
const { defineMembers, extend } = require("internal/util");

/** The callback of the last write, held back until the output has been read. */
const kResume = Symbol("resume");

/** @type {any} */
const Transform = function Transform(/** @type {any} */ options) {
  if (!(this instanceof Transform)) return new /** @type {any} */ (Transform)(options);
  Duplex.call(this, options);
  const stream = /** @type {any} */ (this);
  // Output answers a write and not a `_read`, so it can be emitted at once.
  stream._readableState.sync = false;
  stream[kResume] = null;
  if (typeof options?.transform === "function") stream._transform = options.transform;
  if (typeof options?.flush === "function") stream._flush = options.flush;
  stream.on("prefinish", flushAfterOwnFinal);
};
extend(Transform, Duplex);

/** Ends the output. @this {any} @param {Function} callback */
function final(callback) {
  /** @param {unknown} [error] @param {unknown} [last] */
  const onFlushed = (error, last) => {
    if (error) return callback(error);
    if (last !== undefined && last !== null) this.push(last);
    this.push(null);
    callback();
  };
  if (typeof this._flush === "function" && !this.destroyed) this._flush(onFlushed);
  else onFlushed();
}

/** A subclass with a `_final` of its own must be flushed too. @this {any} */
function flushAfterOwnFinal() {
  if (this._final !== final) final.call(this, (/** @type {unknown} */ error) => error && this.destroy(error));
}

defineMembers(Transform.prototype, {
  _final: final,

  _transform() {
    throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_transform()");
  },

  /** @param {unknown} chunk @param {string} encoding @param {Function} callback */
  _write(chunk, encoding, callback) {
    const reader = this._readableState;
    const lengthBefore = reader.length;
    this._transform(chunk, encoding, (/** @type {unknown} */ error, /** @type {unknown} */ output) => {
      if (error) return callback(error);
      if (output !== undefined && output !== null) this.push(output);
      const isBackedUp = reader.length !== lengthBefore && reader.length >= reader.highWaterMark;
      if (isBackedUp && !this._writableState.ended && !reader.ended) this[kResume] = callback;
      else callback();
    });
  },

  _read() {
    const resume = this[kResume];
    this[kResume] = null;
    resume?.();
  },
});

/** @type {any} */
const PassThrough = function PassThrough(/** @type {any} */ options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
};
extend(PassThrough, Transform);

/** @param {unknown} chunk @param {string} encoding @param {Function} callback */
PassThrough.prototype._transform = function _transform(chunk, encoding, callback) {
  callback(null, chunk);
};

module.exports = { Transform, PassThrough };
