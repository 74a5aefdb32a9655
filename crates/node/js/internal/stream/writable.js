// `Writable`: its public methods.

const { requireEncoding } = require("internal/buffer/encodings");
const { nextTick } = require("internal/loop");
const { streamError } = require("internal/stream/errors");
const { Stream } = require("internal/stream/legacy");
const { destroy, fail, open, sharedMembers } = require("internal/stream/lifecycle");
const { WritableState, finishIfReady, flush, refuseWaiting, startWriting, write } = require("internal/stream/writing");
const { defineMembers, extend, forwardLazily, kEmptyObject } = require("internal/util");

const METHODS = ["write", "writev", "final", "destroy", "construct"];

/** @type {any} */
const Writable = /** @this {any} */ function Writable(/** @type {any} */ options) {
  if (!(this instanceof Writable || this instanceof require("internal/stream/duplex"))) return new Writable(options);
  const side = "allowHalfOpen" in this ? "writable" : undefined;
  this._writableState = new WritableState(options ?? kEmptyObject, this, side);
  Stream.call(this, options);
  open(this, options ?? kEmptyObject, METHODS, startWriting);
};
extend(Writable, Stream);

// A duplex stream counts as a `Writable`, though it inherits from `Readable`.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(/** @type {any} */ value) {
    if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

/** Those that `Duplex` has too. @type {Record<PropertyKey, any> & ThisType<any>} */
const writableMembers = {
  /** @param {unknown} chunk @param {string | Function} [encoding] @param {Function} [callback] */
  write(chunk, encoding, callback) {
    if (typeof encoding === "function") return write(this, chunk, undefined, encoding) === true;
    return write(this, chunk, encoding, callback) === true;
  },

  /** @param {unknown} chunk @param {string} encoding @param {Function} callback */
  _write(chunk, encoding, callback) {
    if (!this._writev) throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_write()");
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  /** @param {any[]} values A last chunk, its encoding and a callback, each optional. */
  end(...values) {
    const state = this._writableState;
    const callbackIndex = values.findIndex((value) => typeof value === "function");
    const [chunk, encoding] = callbackIndex < 0 ? values : values.slice(0, callbackIndex);
    const outcome = chunk === undefined || chunk === null ? true : write(this, chunk, encoding, undefined);
    if (state.corked > 0) {
      state.corked = 1;
      this.uncork();
    }
    const isFirst = typeof outcome === "boolean" && !state.ending && !state.errored;
    if (isFirst) {
      state.ending = true;
      finishIfReady(this, state, true);
      state.ended = true;
    }
    if (callbackIndex < 0) return this;
    const callback = values[callbackIndex];
    if (typeof outcome !== "boolean") nextTick(callback, outcome);
    else if (state.finished) nextTick(callback, streamError("ERR_STREAM_ALREADY_FINISHED", "end"));
    else if (state.destroyed)
      nextTick(callback, (isFirst && state.errored) || streamError("ERR_STREAM_DESTROYED", "end"));
    else state.endCallbacks.push(callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    flush(this, state);
  },

  /** @param {string} encoding */
  setDefaultEncoding(encoding) {
    requireEncoding(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  },

  /** @param {unknown} [error] @param {Function} [callback] */
  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && (state.buffered.length > 0 || state.endCallbacks.length > 0))
      nextTick(refuseWaiting, state);
    return destroy.call(this, error, callback);
  },

  get writable() {
    const state = this._writableState;
    return Boolean(state?.writable) && !state.destroyed && !state.errored && !state.ending;
  },

  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },

  get writableAborted() {
    const state = this._writableState;
    return Boolean(state?.writable && (state.destroyed || state.errored) && !state.finished);
  },

  get writableBuffer() {
    return this._writableState?.getBuffer();
  },

  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },

  get writableEnded() {
    return this._writableState?.ending ?? false;
  },

  get writableFinished() {
    return this._writableState?.finished ?? false;
  },

  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },

  get writableLength() {
    return this._writableState?.length;
  },

  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state?.needDrain) && !state.destroyed && !state.ending;
  },

  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },
};

defineMembers(Writable.prototype, sharedMembers);
defineMembers(Writable.prototype, writableMembers);

Writable.prototype.pipe = function pipe() {
  fail(this, streamError("ERR_STREAM_CANNOT_PIPE"));
};
Writable.WritableState = WritableState;
forwardLazily(Writable, ["fromWeb", "toWeb"], () => require("internal/web_streams/adapters").writable);

module.exports = { Writable, writableMembers };
