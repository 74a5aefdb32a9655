// `Readable`: its public methods, and the choice between flowing and being read.

const { nextTick } = require("internal/loop");
const { streamError } = require("internal/stream/errors");
const { Stream } = require("internal/stream/legacy");
const { open, sharedMembers } = require("internal/stream/lifecycle");
const ReadableState = require("internal/stream/read_state");
const { accept, announceSoon, read, startFlowing, startReading } = require("internal/stream/reading");
const { defineMembers, extend, forwardLazily, kEmptyObject } = require("internal/util");

const METHODS = ["read", "destroy", "construct"];

/** @type {any} */
const Readable = function Readable(/** @type {any} */ options) {
  if (!(this instanceof Readable)) return new Readable(options);
  // A subclass of `Duplex` may call this and `Writable` in place of `Duplex`.
  const side = "allowHalfOpen" in this ? "readable" : undefined;
  this._readableState = new ReadableState(options ?? kEmptyObject, side);
  Stream.call(this, options);
  open(this, options ?? kEmptyObject, METHODS, startReading);
};
extend(Readable, Stream);

/** Picks the mode again, after a listener of "readable" has gone. @param {any} stream */
function reconsiderMode(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (stream.listenerCount("data") > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

defineMembers(Readable.prototype, sharedMembers);
defineMembers(Readable.prototype, {
  read,

  _read() {
    throw streamError("ERR_METHOD_NOT_IMPLEMENTED", "_read()");
  },

  /** @param {unknown} chunk @param {string} [encoding] */
  push(chunk, encoding) {
    return accept(this, chunk, encoding, false);
  },

  /** @param {unknown} chunk @param {string} [encoding] */
  unshift(chunk, encoding) {
    return accept(this, chunk, encoding, true);
  },

  /** @param {string} encoding */
  setEncoding(encoding) {
    this._readableState.decodeAs(encoding);
    return this;
  },

  /** @param {string | symbol} name @param {Function} listener */
  on(name, listener) {
    Stream.prototype.on.call(this, name, listener);
    const state = this._readableState;
    if (name === "data") {
      state.readableListening = this.listenerCount("readable") > 0;
      if (state.flowing !== false) this.resume();
    } else if (name === "readable" && !state.readableListening && !state.endEmitted) {
      state.readableListening = state.needReadable = true;
      state.flowing = state.emittedReadable = false;
      if (state.length > 0) announceSoon(this, state);
      else if (!state.reading) nextTick(() => this.read(0));
    }
    return this;
  },

  /** @param {string | symbol} name @param {Function} listener */
  removeListener(name, listener) {
    Stream.prototype.removeListener.call(this, name, listener);
    // A tick later, so that a `once` listener can add itself again without starting the flow.
    if (name === "readable") nextTick(reconsiderMode, this);
    return this;
  },

  /** @param {(string | symbol)[]} names */
  removeAllListeners(...names) {
    Stream.prototype.removeAllListeners.apply(this, names);
    if (names[0] === undefined || names[0] === "readable") nextTick(reconsiderMode, this);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    state.paused = false;
    if (state.flowing) return this;
    state.flowing = !state.readableListening;
    if (!state.resumeScheduled) {
      state.resumeScheduled = true;
      nextTick(startFlowing, this, state);
    }
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    state.paused = true;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit("pause");
    }
    return this;
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  [Symbol.asyncIterator]() {
    return this.iterator();
  },

  get readable() {
    const state = this._readableState;
    return Boolean(state?.readable) && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },

  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },

  get readableFlowing() {
    return this._readableState?.flowing;
  },

  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },

  get readableAborted() {
    const state = this._readableState;
    return Boolean(state?.readable && (state.destroyed || state.errored) && !state.endEmitted);
  },

  get readableBuffer() {
    return this._readableState?.buffer;
  },

  get readableDidRead() {
    return this._readableState?.dataEmitted;
  },

  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },

  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },

  get readableHighWaterMark() {
    return this._readableState?.highWaterMark;
  },

  get readableLength() {
    return this._readableState?.length;
  },

  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
});
Readable.prototype.addListener = Readable.prototype.on;
Readable.prototype.off = Readable.prototype.removeListener;

const OPERATORS = [
  "map",
  "filter",
  "flatMap",
  "drop",
  "take",
  "forEach",
  "toArray",
  "some",
  "every",
  "find",
  "reduce",
  "compose",
];
forwardLazily(Readable.prototype, OPERATORS, () => require("internal/stream/operators"));
forwardLazily(Readable.prototype, ["pipe", "unpipe", "wrap"], () => require("internal/stream/pipe"));
forwardLazily(Readable.prototype, ["iterator"], () => require("internal/stream/iteration"));
forwardLazily(Readable, ["from"], () => require("internal/stream/iteration"));

/** @param {any} source @param {object} [options] */
Readable.wrap = function wrap(source, options) {
  const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
  return new Readable({ objectMode, ...options }).wrap(source).once("close", () => source.destroy?.());
};
Readable.ReadableState = ReadableState;
forwardLazily(Readable, ["fromWeb", "toWeb"], () => require("internal/web_streams/adapters").readable);

module.exports = Readable;
