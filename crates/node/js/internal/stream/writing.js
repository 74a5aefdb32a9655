// How chunks pass through a writable side: from `write`, by way of the queue, to `_write`; and how it finishes.

const { Buffer } = require("buffer");
const { wrap } = require("internal/buffer/create");
const { requireEncoding } = require("internal/buffer/encodings");
const { nextTick } = require("internal/loop");
const Queue = require("internal/queue");
const { streamError } = require("internal/stream/errors");
const { SideState, fail, recordError } = require("internal/stream/lifecycle");
const { typeError } = require("internal/validators");

/** @typedef {{ chunk: any, encoding: string, callback: Function }} Write */

function ignore() {}

class WritableState extends SideState {
  /** @param {any} options @param {any} stream @param {"writable"} [side] */
  constructor(options, stream, side) {
    super(options, side);
    /** False for a duplex stream that was made without this side. */
    this.writable = true;
    this.decodeStrings = options.decodeStrings !== false;
    /** The writes that wait their turn. @type {Queue<Write>} */
    this.buffered = new Queue();
    this.bufferProcessing = false;
    this.corked = 0;
    this.needDrain = false;
    /** Whether a write is with `_write`; its size; and its callback. */
    this.writing = false;
    this.writelen = 0;
    /** @type {Function | null} */
    this.writecb = null;
    this.onwrite = (/** @type {unknown} */ error) => onWritten(stream, this, error);
    /** How many callbacks must still be called before "finish". */
    this.pendingcb = 0;
    /**
     * Writes that ended at once, with one callback, share the tick that reports them.
     * @type {{ callback: Function, count: number } | null}
     */
    this.batch = null;
    this.ending = false;
    this.finalCalled = false;
    this.prefinished = false;
    this.finished = false;
    /** The callbacks given to `end`. @type {Function[]} */
    this.endCallbacks = [];
  }

  get bufferedRequestCount() {
    return this.buffered.length;
  }

  getBuffer() {
    return [...this.buffered];
  }

  /** @param {any} chunk @returns {number} */
  sizeOf(chunk) {
    return this.objectMode ? 1 : chunk.length;
  }

  /** Whether all was written after `end`, with no failure. */
  isReadyToFinish() {
    if (!this.ending || this.finished || !this.constructed || this.writing || this.length > 0) return false;
    return this.buffered.length === 0 && !this.destroyed && !this.errored && !this.errorEmitted && !this.closeEmitted;
  }
}

/**
 * Gives whether there is room for more, or the error if the stream takes no more.
 * @param {any} stream @param {any} given @param {any} givenEncoding @param {any} givenCallback
 * @returns {boolean | Error}
 */
function write(stream, given, givenEncoding, givenCallback) {
  /** @type {WritableState} */
  const state = stream._writableState;
  const callback = typeof givenCallback === "function" ? givenCallback : ignore;
  let chunk = given;
  let encoding = givenEncoding || state.defaultEncoding;
  if (chunk === null) throw streamError("ERR_STREAM_NULL_VALUES");
  if (!state.objectMode) {
    if (encoding !== "buffer") requireEncoding(encoding);
    if (typeof chunk !== "string" && !ArrayBuffer.isView(chunk)) {
      throw typeError("chunk", ["string", "Buffer", "TypedArray", "DataView"], chunk);
    }
    if (typeof chunk !== "string" || state.decodeStrings) {
      chunk = typeof chunk === "string" ? Buffer.from(chunk, encoding) : wrap(chunk);
      encoding = "buffer";
    }
  }
  if (state.ending || state.destroyed) {
    const error = state.ending
      ? streamError("ERR_STREAM_WRITE_AFTER_END")
      : streamError("ERR_STREAM_DESTROYED", "write");
    nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }

  const size = state.sizeOf(chunk);
  state.pendingcb++;
  state.length += size;
  if (state.writing || state.corked > 0 || state.errored || !state.constructed) {
    state.buffered.push({ chunk, encoding, callback });
  } else {
    begin(state, size, callback);
    stream._write(chunk, encoding, state.onwrite);
    state.sync = false;
  }
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

/** @param {WritableState} state @param {number} size @param {Function} callback */
function begin(state, size, callback) {
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
}

/** Hands on the writes that have waited. @param {any} stream @param {WritableState} state */
function flush(stream, state) {
  if (state.corked > 0 || state.bufferProcessing || state.destroyed || !state.constructed) return;
  state.bufferProcessing = true;
  if (state.buffered.length > 1 && stream._writev && !state.writing) {
    const writes = state.buffered.takeAll();
    state.pendingcb -= writes.length - 1;
    begin(state, state.length, (/** @type {unknown} */ error) => writes.forEach(({ callback }) => callback(error)));
    stream._writev(
      Object.assign(writes, { allBuffers: writes.every(({ encoding }) => encoding === "buffer") }),
      state.onwrite,
    );
    state.sync = false;
  }
  while (state.buffered.length > 0 && !state.writing && !state.destroyed && !state.errored) {
    const { chunk, encoding, callback } = state.buffered.shift();
    begin(state, state.sizeOf(chunk), callback);
    stream._write(chunk, encoding, state.onwrite);
    state.sync = false;
  }
  state.bufferProcessing = false;
}

/** The callback of `_write`. @param {any} stream @param {WritableState} state @param {unknown} error */
function onWritten(stream, state, error) {
  const callback = state.writecb;
  const isEarly = state.sync;
  if (callback === null) return fail(stream, streamError("ERR_MULTIPLE_CALLBACK"));
  state.writecb = null;
  state.writing = false;
  state.length -= state.writelen;
  state.writelen = 0;
  if (error) {
    recordError(stream, error);
    if (isEarly) nextTick(reportFailure, stream, state, callback, error);
    else reportFailure(stream, state, callback, error);
    return;
  }
  if (state.buffered.length > 0) flush(stream, state);
  if (!isEarly) {
    reportWritten(stream, state, callback, 1);
  } else if (state.batch?.callback === callback) {
    state.batch.count++;
  } else {
    const batch = (state.batch = { callback, count: 1 });
    nextTick(() => {
      state.batch = null;
      reportWritten(stream, state, callback, batch.count);
    });
  }
}

/** @param {any} stream @param {WritableState} state @param {Function} callback @param {number} count */
function reportWritten(stream, state, callback, count) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (let index = 0; index < count; index++) {
    state.pendingcb--;
    callback(null);
  }
  if (state.destroyed) refuseWaiting(state);
  finishIfReady(stream, state, false);
}

/** @param {any} stream @param {WritableState} state @param {Function} callback @param {unknown} error */
function reportFailure(stream, state, callback, error) {
  state.pendingcb--;
  callback(error);
  refuseWaiting(state);
  fail(stream, error);
}

/** Fails the writes and the `end` that will now never be done. @param {WritableState} state */
function refuseWaiting(state) {
  if (state.writing) return;
  for (const { chunk, callback } of state.buffered.takeAll()) {
    state.length -= state.sizeOf(chunk);
    callback(state.errored ?? streamError("ERR_STREAM_DESTROYED", "write"));
  }
  for (const callback of state.endCallbacks.splice(0))
    callback(state.errored ?? streamError("ERR_STREAM_DESTROYED", "end"));
}

/** @param {any} stream @param {WritableState} state @param {boolean} isEarly Whether "finish" must wait a tick. */
function finishIfReady(stream, state, isEarly) {
  if (!state.isReadyToFinish()) return;
  if (!state.prefinished && !state.finalCalled) {
    if (typeof stream._final === "function") runFinal(stream, state);
    else emitPrefinish(stream, state);
  }
  if (state.pendingcb > 0) return;
  state.pendingcb++;
  if (isEarly) nextTick(finishUnlessFailed, stream, state);
  else finishUnlessFailed(stream, state);
}

/** @param {any} stream @param {WritableState} state */
function emitPrefinish(stream, state) {
  state.prefinished = true;
  stream.emit("prefinish");
}

/** @param {any} stream @param {WritableState} state */
function runFinal(stream, state) {
  let isDone = false;
  /** @param {unknown} [error] */
  function onFinal(error) {
    if (isDone) return fail(stream, error ?? streamError("ERR_MULTIPLE_CALLBACK"));
    isDone = true;
    state.pendingcb--;
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(error);
      fail(stream, error, state.sync);
    } else if (state.isReadyToFinish()) {
      emitPrefinish(stream, state);
      state.pendingcb++;
      nextTick(finish, stream, state);
    }
  }
  state.finalCalled = state.sync = true;
  state.pendingcb++;
  try {
    stream._final(onFinal);
  } catch (error) {
    onFinal(error);
  }
  state.sync = false;
}

/** @param {any} stream @param {WritableState} state */
function finishUnlessFailed(stream, state) {
  if (state.isReadyToFinish()) finish(stream, state);
  else state.pendingcb--;
}

/** @param {any} stream @param {WritableState} state */
function finish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit("finish");
  const reader = stream._readableState;
  if (state.autoDestroy && (!reader || (reader.autoDestroy && (reader.endEmitted || !reader.readable))))
    stream.destroy();
}

/** Does what was asked for while the stream was being constructed. @param {any} stream */
function startWriting(stream) {
  flush(stream, stream._writableState);
  finishIfReady(stream, stream._writableState, false);
}

module.exports = { WritableState, write, flush, refuseWaiting, finishIfReady, startWriting };
