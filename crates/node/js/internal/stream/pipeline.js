// `stream.pipeline`: joins streams, iterables and functions of iterables, and destroys them all if one fails.

const { nextTick } = require("internal/loop");
const { abortError, streamError } = require("internal/stream/errors");
const finished = require("internal/stream/finished");
const { iterator } = require("internal/stream/iteration");
const { endsWithSource } = require("internal/stream/legacy");
const status = require("internal/stream/status");
const { once } = require("internal/util");
const { typeError, validateAbortSignal, validateFunction } = require("internal/validators");

/** @param {any} source @returns {AsyncIterable<any>} */
function asIterable(source) {
  if (status.isIterable(source)) return source;
  if (status.hasReadableSide(source)) return iterator.call(source);
  throw typeError("val", ["Readable", "Iterable", "AsyncIterable"], source);
}

/**
 * Writes all that `source` yields, waiting whenever the sink is full.
 * @param {any} source @param {any} sink @param {boolean} ends
 */
async function pour(source, sink, ends) {
  let wake = () => {};
  let isOver = false;
  const onDrain = () => wake();
  const nextEvent = () => new Promise((resolve) => (wake = () => resolve(undefined)));
  sink.on("drain", onDrain);
  const stopWatching = finished(sink, { readable: false }, () => {
    isOver = true;
    wake();
  });
  try {
    if (sink.writableNeedDrain) await nextEvent();
    for await (const chunk of source) {
      if (!sink.write(chunk) && !isOver) await nextEvent();
      if (isOver) return;
    }
    if (ends) sink.end();
  } finally {
    stopWatching();
    sink.removeListener("drain", onDrain);
  }
}

/** The streams and tasks of one pipeline. */
class Run {
  /** What has not finished yet. */
  #pending = 0;
  /** @type {any} */
  #error;
  /** The streams to destroy if anything fails. @type {Set<any>} */
  #live = new Set();
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {(() => void)[]} */
  cleanups = [];
  /** What the last function resolved to. @type {unknown} */
  value;

  /** @param {Function} callback */
  constructor(callback) {
    this.callback = once(callback);
  }

  /** Aborts when the pipeline is over. */
  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  /** @param {any} error */
  fail(error) {
    // These two come of some other failure, which is the one to tell.
    const isEffect = this.#error?.code === "ERR_STREAM_PREMATURE_CLOSE" || this.#error?.name === "AbortError";
    if (
      this.#error === undefined ||
      (isEffect && error.code !== "ERR_STREAM_PREMATURE_CLOSE" && error.name !== "AbortError")
    ) {
      this.#error = error;
    }
    for (const stream of this.#live) {
      this.#live.delete(stream);
      status.destroy(stream, this.#error);
    }
    this.#controller?.abort();
  }

  /** Counts a task in, and gives the function that reports its end. @returns {(error?: unknown) => void} */
  task() {
    this.#pending++;
    return once((/** @type {unknown} */ error) => {
      if (error) this.fail(error);
      if (--this.#pending > 0) return;
      this.#controller?.abort();
      for (const cleanup of this.cleanups) cleanup();
      nextTick(this.callback, this.#error, this.value);
    });
  }

  /** @param {Promise<unknown>} promise */
  await(promise) {
    const done = this.task();
    promise.then(
      () => done(),
      (error) => done(error || streamError("ERR_STREAM_PREMATURE_CLOSE")),
    );
  }

  /** @param {any} stream @param {boolean} readable @param {boolean} writable @param {boolean} isLast */
  watch(stream, readable, writable, isLast) {
    const done = this.task();
    this.#live.add(stream);
    const stopWatching = finished(stream, { readable, writable }, (/** @type {unknown} */ error) => {
      if (!error) this.#live.delete(stream);
      done(error);
    });
    // The output of the last stream is still the caller's to read, and its errors the caller's to handle.
    if (isLast && status.isReadable(stream)) this.cleanups.push(() => this.#error || stopWatching());
  }

  /** Minds a stream that stays open, so that only its failure matters. @param {any} stream */
  watchOpen(stream) {
    const onError = (/** @type {unknown} */ error) => this.fail(error);
    stream.on("error", onError);
    this.cleanups.push(() => stream.removeListener("error", onError));
  }
}

/** @param {Run} run @param {any} source @param {any} sink @param {boolean} ends */
function connect(run, source, sink, ends) {
  if (!status.hasReadableSide(source)) {
    run.await(pour(asIterable(source), sink, ends));
    return;
  }
  source.pipe(sink, { end: false });
  if (ends && status.isDrained(source) && !source.readable) nextTick(() => sink.end());
  else if (ends) source.once("end", () => sink.end());
  // If the sink is done first, nothing would ever drain the source.
  sink.once("close", () => {
    if (!source._readableState?.ended && status.isReadable(source)) {
      run.fail(status.errorOf(sink) || streamError("ERR_STREAM_PREMATURE_CLOSE"));
    }
  });
}

/** Makes a stream of what the last function returned. @param {Run} run @param {any} result @param {boolean} ends */
function collect(run, result, ends) {
  const output = new (require("internal/stream/transform").PassThrough)({ objectMode: true });
  if (typeof result?.then === "function") {
    run.await(
      Promise.resolve(result).then((value) => {
        run.value = value;
        if (value !== undefined && value !== null) output.write(value);
        if (ends) output.end();
      }),
    );
  } else if (status.isIterable(result)) {
    run.await(pour(result, output, ends));
  } else {
    throw streamError("ERR_INVALID_RETURN_VALUE", "AsyncIterable or Promise", "destination", result);
  }
  run.signal.addEventListener("abort", () => output.writableEnded || !ends || output.destroy());
  return output;
}

/**
 * Gives the last stream.
 * @param {any[]} given @param {Function} callback @param {{ signal?: any, end?: boolean }} [options]
 */
function startPipeline(given, callback, options) {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw streamError("ERR_MISSING_ARGS", "streams");
  const signal = options?.signal;
  validateAbortSignal(signal, "options.signal");

  const run = new Run(callback);
  let output;
  for (const [index, stage] of stages.entries()) {
    const isFirst = index === 0;
    const isLast = index === stages.length - 1;
    if (typeof stage === "function") {
      output = isFirst ? stage({ signal: run.signal }) : stage(asIterable(output), { signal: run.signal });
      if (isLast) {
        output = collect(run, output, options?.end !== false);
      } else if (!status.isIterable(output)) {
        const expected = isFirst ? "Iterable, AsyncIterable or Stream" : "AsyncIterable";
        throw streamError("ERR_INVALID_RETURN_VALUE", expected, isFirst ? "source" : `transform[${index - 1}]`, output);
      } else if (status.isStream(output)) {
        run.watch(output, true, false, false);
      }
    } else if (isFirst && status.isIterable(stage) && !status.isStream(stage)) {
      output = stage;
    } else {
      const stream = status.isStream(stage) ? stage : require("internal/stream/compose").toDuplex(stage, "body");
      const ends = !isLast || endsWithSource(stream, options);
      if (ends) run.watch(stream, !isLast, !isFirst, isLast);
      else run.watchOpen(stream);
      if (!isFirst) connect(run, output, stream, ends);
      output = stream;
    }
  }

  if (signal) {
    const onAbort = () => run.fail(abortError(signal));
    if (signal.aborted) nextTick(onAbort);
    signal.addEventListener("abort", onAbort);
    run.cleanups.push(() => signal.removeEventListener("abort", onAbort));
  }
  return output;
}

/** @param {any[]} stages The stages, and then a callback. */
function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, "streams[stream.length - 1]");
  return startPipeline(stages, callback);
}

module.exports = { pipeline, startPipeline };
