// `stream.finished`: calls back when a stream has ended, failed or been cut short.

const { Subscriptions } = require("internal/events/helpers");
const { nextTick } = require("internal/loop");
const { abortError, streamError } = require("internal/stream/errors");
const status = require("internal/stream/status");
const { validateAbortSignal, validateFunction, validateObject } = require("internal/validators");

/**
 * Gives a function that removes its listeners. They stay otherwise, so that a late error does not go unhandled.
 * @param {any} stream @param {any} options @param {Function} [callback]
 * @returns {() => void}
 */
function finished(stream, options, callback) {
  if (callback === undefined && typeof options === "function") return finished(stream, {}, options);
  const settings = options ?? {};
  const { signal } = settings;
  validateObject(settings, "options");
  validateFunction(callback, "callback");
  validateAbortSignal(signal, "options.signal");
  status.validateStream(stream, "stream");

  const state = stream._writableState ?? stream._readableState;
  const reads = settings.readable ?? status.hasReadableSide(stream);
  const writes = settings.writable ?? status.hasWritableSide(stream);
  let awaitsEnd = reads && !stream._readableState?.endEmitted;
  let awaitsFinish = writes && !stream._writableState?.finished;
  // A stream that will close by itself is not done until it has: its file must be closed, for instance.
  const watchesAll = reads === status.hasReadableSide(stream) && writes === status.hasWritableSide(stream);
  const willClose = watchesAll && Boolean(state?.autoDestroy && state.emitClose) && state.closed === false;
  const subscriptions = new Subscriptions();
  let isSettled = false;

  /** @param {unknown[]} outcome An error, or nothing. */
  function settle(...outcome) {
    if (isSettled) return;
    isSettled = true;
    signal?.removeEventListener("abort", onAbort);
    callback.apply(stream, outcome);
  }

  function onAbort() {
    subscriptions.removeAll();
    settle(abortError(signal));
  }

  function settleIfDone() {
    if (!awaitsEnd && !awaitsFinish && (!willClose || stream.destroyed)) settle();
  }

  function onFinish() {
    awaitsFinish = false;
    settleIfDone();
  }

  function onClose() {
    const error = status.errorOf(stream);
    if (error && error !== true) return settle(error);
    const lostInput = awaitsEnd && typeof stream.pause === "function" && !status.isDrained(stream);
    if (lostInput || (awaitsFinish && !status.isFlushed(stream))) settle(streamError("ERR_STREAM_PREMATURE_CLOSE"));
    else settle();
  }

  if (writes && !stream._writableState) {
    // An old-style stream has no "finish".
    for (const name of ["end", "close"]) subscriptions.add(stream, name, () => stream.writable || onFinish());
  }
  subscriptions.add(stream, "end", () => {
    awaitsEnd = false;
    settleIfDone();
  });
  subscriptions.add(stream, "finish", onFinish);
  if (settings.error !== false) subscriptions.add(stream, "error", (/** @type {unknown} */ error) => settle(error));
  subscriptions.add(stream, "close", onClose);

  // The events may be past already.
  const hasFailed = stream._writableState?.errorEmitted || stream._readableState?.errorEmitted;
  const isOver = hasFailed || (!awaitsEnd && !awaitsFinish);
  if (state?.closed || (isOver && !willClose)) nextTick(onClose);
  if (signal?.aborted) nextTick(onAbort);
  else signal?.addEventListener("abort", onAbort);

  return () => {
    isSettled = true;
    signal?.removeEventListener("abort", onAbort);
    subscriptions.removeAll();
  };
}

module.exports = finished;
