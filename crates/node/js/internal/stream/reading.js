// How chunks pass through a readable side: from `_read` and `push`, by way of the buffer, to `read` and the events.

const { Buffer } = require("buffer");
const { wrap } = require("internal/buffer/create");
const { nextTick } = require("internal/loop");
const { streamError } = require("internal/stream/errors");
const { fail } = require("internal/stream/lifecycle");
const { rangeError, typeError } = require("internal/validators");

/** @typedef {import("internal/stream/read_state")} State */

const LARGEST_READ = 2 ** 30;

/**
 * `push` and `unshift`. Gives whether there is room for more.
 * @param {any} stream @param {any} given @param {string | undefined} encoding @param {boolean} goesFirst
 */
function accept(stream, given, encoding, goesFirst) {
  /** @type {State} */
  const state = stream._readableState;
  if (given === null) {
    state.reading = false;
    acceptEnd(stream, state);
    return false;
  }
  let chunk = given;
  if (!state.objectMode) {
    if (typeof given === "string") {
      const givenAs = encoding || state.defaultEncoding;
      if (givenAs !== state.encoding) chunk = Buffer.from(given, givenAs);
    } else if (ArrayBuffer.isView(given)) {
      chunk = wrap(given);
    } else if (given !== undefined) {
      fail(stream, typeError("chunk", ["string", "Buffer", "TypedArray", "DataView"], given));
      return false;
    }
    if (chunk === undefined || chunk.length === 0) return goesFirst ? state.hasRoom() : acceptNothing(stream, state);
  }
  if (goesFirst ? state.endEmitted : state.ended) {
    fail(stream, streamError(goesFirst ? "ERR_STREAM_UNSHIFT_AFTER_END_EVENT" : "ERR_STREAM_PUSH_AFTER_EOF"));
    return false;
  }
  if (state.destroyed || state.errored) return false;
  if (state.decoder) {
    // What is put back lies before the bytes that the decoder holds.
    chunk = goesFirst ? chunk.toString(state.encoding) : state.decoder.write(chunk);
    if (chunk === "" && !state.objectMode) return acceptNothing(stream, state);
  }
  if (!goesFirst) state.reading = false;
  if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount("data") > 0) {
    emitData(stream, state, chunk);
  } else {
    state.store(chunk, goesFirst);
    if (state.needReadable) announceSoon(stream, state);
  }
  fillSoon(stream, state);
  return state.hasRoom();
}

/** An empty chunk answers a `_read` all the same. @param {any} stream @param {State} state */
function acceptNothing(stream, state) {
  state.reading = false;
  fillSoon(stream, state);
  return state.hasRoom();
}

/** @param {any} stream @param {State} state */
function acceptEnd(stream, state) {
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) state.store(rest, false);
  state.ended = true;
  if (state.sync) {
    announceSoon(stream, state);
  } else {
    state.needReadable = false;
    state.emittedReadable = true;
    announce(stream, state);
  }
}

/** @param {any} stream @param {State} state @param {unknown} chunk */
function emitData(stream, state, chunk) {
  state.awaitDrainWriters = null;
  state.dataEmitted = true;
  stream.emit("data", chunk);
}

/** @param {any} stream @param {State} state */
function announceSoon(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  nextTick(announce, stream, state);
}

/** Tells consumers that there is something to read. @param {any} stream @param {State} state */
function announce(stream, state) {
  if ((state.length > 0 || state.ended) && !state.destroyed && !state.errored) {
    stream.emit("readable");
    state.emittedReadable = false;
  }
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream);
}

/** Emits what is buffered, for as long as the stream is flowing. @param {any} stream */
function flow(stream) {
  const state = stream._readableState;
  while (state.flowing) if (stream.read() === null) break;
}

/** @param {any} stream @param {State} state */
function fillSoon(stream, state) {
  if (state.readingMore || !state.constructed) return;
  state.readingMore = true;
  nextTick(fill, stream, state);
}

/** Reads ahead, up to the high-water mark. @param {any} stream @param {State} state */
function fill(stream, state) {
  let lengthBefore = -1;
  while (state.length !== lengthBefore && !state.ended && !state.reading) {
    if (state.length >= state.highWaterMark && !(state.flowing && state.length === 0)) break;
    lengthBefore = state.length;
    stream.read(0);
  }
  state.readingMore = false;
}

/** Calls `_read`, if the source can take a request. @param {any} stream @param {State} state */
function request(stream, state) {
  if (state.reading || state.ended || state.destroyed || state.errored || !state.constructed) return;
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

/** @this {any} @param {any} [wanted] */
function read(wanted) {
  /** @type {State} */
  const state = this._readableState;
  const size = wanted === undefined ? NaN : Number.isInteger(wanted) ? wanted : Number.parseInt(wanted, 10);
  if (size > state.highWaterMark) {
    if (size > LARGEST_READ) throw rangeError("size", "<= 1GiB", size);
    state.highWaterMark = 2 ** Math.ceil(Math.log2(size));
  }
  if (size !== 0) {
    state.emittedReadable = false;
  } else if (state.needReadable && !state.hasRoom()) {
    if (state.length > 0) announceSoon(this, state);
    else endSoon(this, state);
    return null;
  }
  if (state.ended && state.available(size) === 0) {
    if (state.length === 0) endSoon(this, state);
    return null;
  }

  if (state.needReadable || state.length === 0 || state.length - state.available(size) < state.highWaterMark) {
    request(this, state);
  }
  const amount = state.available(size);
  const chunk = amount > 0 ? state.take(amount) : null;
  if (amount === 0) state.needReadable = state.length <= state.highWaterMark;
  if (state.length === 0) {
    if (!state.ended) state.needReadable = true;
    else if (amount !== size) endSoon(this, state);
  }
  if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
  return chunk;
}

/** @param {any} stream @param {State} state */
function endSoon(stream, state) {
  if (!state.endEmitted) nextTick(emitEnd, stream, state);
}

/** @param {any} stream @param {State} state */
function emitEnd(stream, state) {
  // A chunk may have been put back meanwhile.
  if (state.length > 0 || state.endEmitted || state.errored || state.closeEmitted) return;
  state.endEmitted = true;
  stream.emit("end");
  const writer = stream._writableState;
  if (stream.allowHalfOpen === false && stream.writable) {
    nextTick(() => stream.writable && stream.end());
  } else if (state.autoDestroy && (!writer || (writer.autoDestroy && (writer.finished || !writer.writable)))) {
    stream.destroy();
  }
}

/** @param {any} stream @param {State} state */
function startFlowing(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit("resume");
  flow(stream);
  if (state.flowing && !state.reading) stream.read(0);
}

/** Serves a consumer that came while the stream was being constructed. @param {any} stream */
function startReading(stream) {
  if (stream._readableState.needReadable) fillSoon(stream, stream._readableState);
}

module.exports = { accept, read, announceSoon, startFlowing, startReading };
