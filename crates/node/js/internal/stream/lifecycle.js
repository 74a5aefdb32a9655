// What the readable and writable sides of a stream share: options, construction, failure and destruction.
//
// Each side has a state, in `_readableState` or `_writableState`. Packages read and even set its fields, so they have
// node's names. A duplex stream has both, and the fields of `SideState` that tell of its life are equal in the two.

const { nextTick } = require("internal/loop");
const { abortError, streamError } = require("internal/stream/errors");
const { validateAbortSignal, validateInteger, valueError } = require("internal/validators");

/** Set on a stream while its `_construct` is running: what is to be done when it has finished. */
const kAfterConstruct = Symbol("afterConstruct");

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

/** @param {boolean} objectMode */
function getDefaultHighWaterMark(objectMode) {
  return objectMode ? defaultMarks.objects : defaultMarks.bytes;
}

/** @param {boolean} objectMode @param {number} value */
function setDefaultHighWaterMark(objectMode, value) {
  validateInteger(value, "value", 0);
  defaultMarks[objectMode ? "objects" : "bytes"] = value;
}

class SideState {
  /**
   * @param {any} options
   * @param {"readable" | "writable"} [side] Given for a duplex stream, whose sides have options of their own.
   */
  constructor(options, side) {
    this.objectMode = Boolean(options.objectMode || (side && options[`${side}ObjectMode`]));
    const markName = side && (options.highWaterMark ?? null) === null ? `${side}HighWaterMark` : "highWaterMark";
    /** @type {number} */
    this.highWaterMark = options[markName] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) {
      throw valueError(`options.${markName}`, this.highWaterMark);
    }
    /** @type {string} */
    this.defaultEncoding = options.defaultEncoding ?? "utf8";
    if (options.defaultEncoding !== undefined)
      require("internal/buffer/encodings").requireEncoding(this.defaultEncoding);
    /** How much is buffered, in bytes, characters or objects. */
    this.length = 0;
    /** Whether the end has been given: by `push(null)` or by `end()`. */
    this.ended = false;
    /** Whether `_read` or `_write` is on the stack, so that what it gives must not be announced at once. */
    this.sync = true;
    this.autoDestroy = options.autoDestroy !== false;
    this.emitClose = options.emitClose !== false;
    this.constructed = true;
    this.destroyed = false;
    /** @type {any} */
    this.errored = null;
    this.errorEmitted = false;
    this.closed = false;
    this.closeEmitted = false;
  }
}

/** @param {any} stream @param {string} field @param {unknown} value */
function setOnBothSides(stream, field, value) {
  if (stream._readableState) stream._readableState[field] = value;
  if (stream._writableState) stream._writableState[field] = value;
}

/** @param {any} stream @param {string} field @returns {boolean} */
function onEitherSide(stream, field) {
  return Boolean(stream._writableState?.[field] || stream._readableState?.[field]);
}

/** Keeps the first error of a stream. @param {any} stream @param {unknown} error */
function recordError(stream, error) {
  if (!error) return;
  if (stream._readableState) stream._readableState.errored ||= error;
  if (stream._writableState) stream._writableState.errored ||= error;
}

/** A stream emits one error at most. @param {any} stream @param {unknown} error */
function emitError(stream, error) {
  if (onEitherSide(stream, "errorEmitted")) return;
  setOnBothSides(stream, "errorEmitted", true);
  stream.emit("error", error);
}

/** @param {any} stream @param {unknown} error */
function emitLastEvents(stream, error) {
  if (error) emitError(stream, error);
  setOnBothSides(stream, "closeEmitted", true);
  if (onEitherSide(stream, "emitClose")) stream.emit("close");
}

/** Calls `_destroy`. @param {any} stream @param {unknown} error @param {unknown} callback */
function release(stream, error, callback) {
  let isReleased = false;
  /** @param {unknown} [outcome] */
  function onReleased(outcome) {
    if (isReleased) return;
    isReleased = true;
    recordError(stream, outcome);
    setOnBothSides(stream, "closed", true);
    if (typeof callback === "function") callback(outcome);
    nextTick(emitLastEvents, stream, outcome);
  }
  try {
    stream._destroy(error || null, onReleased);
  } catch (thrown) {
    onReleased(thrown);
  }
}

/** @this {any} @param {unknown} [error] @param {Function} [callback] */
function destroy(error, callback) {
  if (onEitherSide(this, "destroyed")) {
    if (typeof callback === "function") callback();
    return this;
  }
  recordError(this, error);
  setOnBothSides(this, "destroyed", true);
  if (this[kAfterConstruct])
    this[kAfterConstruct] = (/** @type {unknown} */ failure) => release(this, error || failure, callback);
  else release(this, error, callback);
  return this;
}

/**
 * Ends a stream with an error.
 * @param {any} stream @param {unknown} error @param {boolean} [isEarly] Whether the event must wait a tick.
 */
function fail(stream, error, isEarly) {
  if (onEitherSide(stream, "destroyed")) return;
  if (onEitherSide(stream, "autoDestroy")) {
    stream.destroy(error);
  } else if (error) {
    recordError(stream, error);
    if (isEarly) nextTick(emitError, stream, error);
    else emitError(stream, error);
  }
}

/** @param {any} stream */
function runConstruct(stream) {
  let isDone = false;
  /** @param {unknown} [error] */
  function onConstructed(error) {
    if (isDone) return fail(stream, error ?? streamError("ERR_MULTIPLE_CALLBACK"));
    isDone = true;
    const next = stream[kAfterConstruct];
    stream[kAfterConstruct] = undefined;
    setOnBothSides(stream, "constructed", true);
    next(error);
  }
  try {
    stream._construct((/** @type {unknown} */ error) => nextTick(onConstructed, error));
  } catch (thrown) {
    nextTick(onConstructed, thrown);
  }
}

/**
 * The last step of making a stream: takes methods and a signal from the options, and schedules `_construct`.
 * @param {any} stream @param {any} options @param {string[]} methods
 * @param {(stream: any) => void} start Does the work that waited for `_construct`.
 */
function open(stream, options, methods, start) {
  for (const name of methods) if (typeof options[name] === "function") stream[`_${name}`] = options[name];
  if (options.signal) addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== "function" || stream[kAfterConstruct]) return;
  setOnBothSides(stream, "constructed", false);
  stream[kAfterConstruct] = (/** @type {unknown} */ error) =>
    error ? fail(stream, error, true) : nextTick(start, stream);
  nextTick(runConstruct, stream);
}

/** @param {any} signal @param {any} stream */
function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, "signal");
  require("internal/stream/status").validateStream(stream, "stream");
  const onAbort = () => stream.destroy(abortError(signal));
  if (signal.aborted) {
    onAbort();
  } else {
    signal.addEventListener("abort", onAbort);
    require("internal/stream/finished")(stream, () => signal.removeEventListener("abort", onAbort));
  }
  return stream;
}

/** The members that `Readable` and `Writable` both have. @type {Record<PropertyKey, any> & ThisType<any>} */
const sharedMembers = {
  destroy,

  /** @param {unknown} error @param {Function} callback */
  _destroy(error, callback) {
    callback(error);
  },

  /** Brings a destroyed stream back, as standard output does. */
  _undestroy() {
    const life = {
      constructed: true,
      destroyed: false,
      errored: null,
      errorEmitted: false,
      closed: false,
      closeEmitted: false,
    };
    const reader = this._readableState;
    const writer = this._writableState;
    if (reader) Object.assign(reader, life, { reading: false, ended: !reader.readable, endEmitted: !reader.readable });
    if (writer) {
      const isOver = !writer.writable;
      Object.assign(writer, life, {
        finalCalled: false,
        prefinished: false,
        ending: isOver,
        ended: isOver,
        finished: isOver,
      });
    }
  },

  /** @param {unknown} error */
  [Symbol.for("nodejs.rejection")](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const isComplete = this._readableState ? this.readableEnded : this.writableFinished;
    const error = isComplete ? null : abortError();
    this.destroy(error);
    const outcome = await new Promise((resolve) => require("internal/stream/finished")(this, resolve));
    if (outcome && outcome !== error) throw outcome;
  },

  get destroyed() {
    return onEitherSide(this, "destroyed");
  },

  set destroyed(value) {
    setOnBothSides(this, "destroyed", value);
  },

  get closed() {
    return onEitherSide(this, "closed");
  },

  get errored() {
    return this._readableState?.errored ?? this._writableState?.errored ?? null;
  },
};

module.exports = {
  SideState,
  sharedMembers,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  destroy,
  fail,
  recordError,
  open,
  addAbortSignal,
};
