// Questions about streams of any make: ours, those of the `readable-stream` package, and old-style ones with no state.

const { typeError } = require("internal/validators");

/** @param {any} value */
function hasReadableSide(value) {
  if (typeof value?.pipe !== "function" || typeof value.on !== "function") return false;
  return !value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false);
}

/** @param {any} value */
function hasWritableSide(value) {
  if (typeof value?.write !== "function" || typeof value.on !== "function") return false;
  return !value._readableState || value._writableState?.writable !== false;
}

/** @param {any} value @returns {boolean} */
function isStream(value) {
  return Boolean(value?._readableState || value?._writableState) || hasReadableSide(value) || hasWritableSide(value);
}

/** @param {unknown} value @param {string} name */
function validateStream(value, name) {
  if (!isStream(value)) throw typeError(name, ["ReadableStream", "WritableStream", "Stream"], value);
}

/** @param {any} value */
function isIterable(value) {
  return typeof value?.[Symbol.asyncIterator] === "function" || typeof value?.[Symbol.iterator] === "function";
}

/** @param {any} stream @returns {boolean | null} */
function isDestroyed(stream) {
  if (!isStream(stream)) return null;
  return Boolean(stream.destroyed || stream._writableState?.destroyed || stream._readableState?.destroyed);
}

/** The error that a stream failed with, or null. @param {any} stream */
function errorOf(stream) {
  return stream?._writableState?.errored || stream?._readableState?.errored || null;
}

/** Whether all has been read, though "end" may be yet to come. @param {any} stream @returns {boolean} */
function isDrained(stream) {
  const state = stream._readableState;
  return Boolean(state && !state.errored && (state.endEmitted || (state.ended && state.length === 0)));
}

/** Whether all has been written, though "finish" may be yet to come. @param {any} stream @returns {boolean} */
function isFlushed(stream) {
  const state = stream._writableState;
  return Boolean(state && !state.errored && (state.finished || (state.ended && state.length === 0)));
}

/** @param {any} stream @returns {boolean | null} */
function isReadable(stream) {
  if (typeof stream?.readable !== "boolean") return null;
  return stream.readable && !isDestroyed(stream) && hasReadableSide(stream) && !stream._readableState?.endEmitted;
}

/** @param {any} stream @returns {boolean | null} */
function isWritable(stream) {
  if (typeof stream?.writable !== "boolean") return null;
  return stream.writable && !isDestroyed(stream) && hasWritableSide(stream) && !stream._writableState?.ended;
}

/** @param {any} stream */
function isErrored(stream) {
  return Boolean(errorOf(stream) || stream?._readableState?.errorEmitted || stream?._writableState?.errorEmitted);
}

/** @param {any} stream */
function isDisturbed(stream) {
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}

/**
 * Destroys a stream, by whatever means it has. One that is cut short gets an error.
 * @param {any} stream @param {unknown} [error]
 */
function destroy(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  const reason =
    error || (isReadable(stream) || isWritable(stream) ? require("internal/stream/errors").abortError() : error);
  if (typeof stream.destroy === "function") stream.destroy(reason);
  else if (typeof stream.close === "function") stream.close();
  else require("internal/loop").nextTick(() => (reason && stream.emit("error", reason), stream.emit("close")));
}

module.exports = {
  hasReadableSide,
  hasWritableSide,
  isStream,
  validateStream,
  isIterable,
  isDestroyed,
  errorOf,
  isDrained,
  isFlushed,
  isReadable,
  isWritable,
  isErrored,
  isDisturbed,
  destroy,
};
