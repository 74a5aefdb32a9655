// `ReadableStream` and its reader.

const { unsupported } = require("internal/util");
const { typeError, validateAbortSignal, validateOneOf } = require("internal/validators");
const { Source } = require("internal/web_streams/source");
const { ignore, kState, quietPromise, quietRejection, stateError } = require("internal/web_streams/support");

class ReadableStreamDefaultReader {
  /** Until the lock is released. @type {Source | undefined} */
  #source;
  #closed = quietPromise();

  /** @param {ReadableStream} stream */
  constructor(stream) {
    if (!(stream instanceof ReadableStream)) throw typeError("stream", "ReadableStream", stream);
    if (stream.locked) throw stateError("ReadableStream is locked");
    this.#source = stream[kState];
    this.#source.isLocked = true;
    this.#source.ended.promise.then(this.#closed.resolve, this.#closed.reject);
  }

  get closed() {
    return this.#closed.promise;
  }

  read() {
    return this.#source?.read() ?? Promise.reject(stateError("The reader is not attached to a stream"));
  }

  /** @param {unknown} [reason] */
  cancel(reason) {
    return this.#source?.cancel(reason) ?? Promise.reject(stateError("The reader is not attached to a stream"));
  }

  releaseLock() {
    if (this.#source === undefined) return;
    const error = stateError("Reader released");
    for (const read of this.#source.reads.takeAll()) read.reject(error);
    this.#source.isLocked = false;
    this.#source = undefined;
    this.#closed.reject(error);
    this.#closed = quietRejection(error);
  }
}

/**
 * Moves chunks until one side ends, and passes that on to the other.
 * @param {any} reader @param {any} writer @param {any} options
 */
async function pipe(reader, writer, { preventClose, preventAbort, preventCancel, signal }) {
  /**
   * What has stopped the pipe early, and whom to tell.
   * @type {{ error: unknown, aborts: boolean, cancels: boolean } | undefined}
   */
  let stop;
  let wake = ignore;
  /** @param {boolean} aborts @param {boolean} cancels */
  const stopper = (aborts, cancels) => (/** @type {unknown} */ error) => {
    stop ??= { error, aborts, cancels };
    wake();
  };
  /** @param {Promise<any>} promise @returns {Promise<any>} */
  const unlessStopped = (promise) => new Promise((resolve) => promise.then(resolve, (wake = () => resolve(undefined))));
  const onAbort = () => stopper(true, true)(signal.reason);

  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  reader.closed.catch(stopper(true, false));
  writer.closed.then(
    () => stopper(false, true)(stateError("Destination WritableStream is closed")),
    stopper(false, true),
  );
  let written = Promise.resolve();
  try {
    while (!stop) {
      await unlessStopped(writer.ready.catch(stopper(false, true)));
      const step = stop ? undefined : await unlessStopped(reader.read().catch(stopper(true, false)));
      if (step?.done)
        return await (preventClose ? written.then(() => stop && Promise.reject(stop.error)) : writer.close());
      if (step) written = writer.write(step.value).catch(stopper(false, true));
    }
    await written;
    await Promise.all([
      stop.aborts && !preventAbort && writer.abort(stop.error),
      stop.cancels && !preventCancel && reader.cancel(stop.error).catch(ignore),
    ]);
    throw stop.error;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    writer.releaseLock();
    reader.releaseLock();
  }
}

/** @param {ReadableStream} stream @param {any} destination @param {any} options */
function startPipe(stream, destination, options) {
  if (typeof destination?.getWriter !== "function")
    throw typeError("transform.writable", "WritableStream", destination);
  validateAbortSignal(options?.signal, "options.signal");
  if (stream.locked) throw stateError("The ReadableStream is locked");
  const writer = destination.getWriter();
  return pipe(stream.getReader(), writer, options ?? {});
}

class ReadableStream {
  /** @param {any} [underlying] @param {any} [strategy] */
  constructor(underlying = {}, strategy = undefined) {
    Object.defineProperty(this, kState, { value: new Source(underlying, strategy) });
  }

  /** @param {any} iterable */
  static from(iterable) {
    const iterate = iterable?.[Symbol.asyncIterator] ?? iterable?.[Symbol.iterator];
    if (typeof iterate !== "function")
      throw Object.assign(new TypeError(`${iterable} must be iterable`), { code: "ERR_ARG_NOT_ITERABLE" });
    const iterator = iterate.call(iterable);
    /** @param {any} controller */
    async function pull(controller) {
      const { value, done } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(await value);
    }
    return new ReadableStream(
      { pull, cancel: (/** @type {unknown} */ reason) => iterator.return?.(reason) },
      { highWaterMark: 0 },
    );
  }

  /** @returns {boolean} */
  get locked() {
    return this[kState].isLocked;
  }

  get [Symbol.toStringTag]() {
    return "ReadableStream";
  }

  /** @param {unknown} [reason] */
  async cancel(reason) {
    if (this.locked) throw stateError("ReadableStream is locked");
    await this[kState].cancel(reason);
  }

  /** @param {{ mode?: string }} [options] */
  getReader(options) {
    validateOneOf(options?.mode, "options.mode", [undefined, "byob"]);
    if (options?.mode) unsupported("readers of web streams that bring their own buffer")();
    return new ReadableStreamDefaultReader(this);
  }

  /** @param {any} destination @param {any} [options] */
  async pipeTo(destination, options) {
    await startPipe(this, destination, options);
  }

  /** @param {{ readable: any, writable: any }} transform @param {any} [options] */
  pipeThrough(transform, options) {
    startPipe(this, transform?.writable, options).catch(ignore);
    return transform.readable;
  }

  tee() {
    const reader = this.getReader();
    const cancelled = Promise.withResolvers();
    const reasons = [];
    /** @type {Promise<void> | undefined} */
    let reading;

    function pull() {
      return (reading ??= reader.read().then(({ value, done }) => {
        reading = undefined;
        for (const source of sources.filter(({ isOpen }) => isOpen)) {
          if (done) source.close();
          else source.enqueue(value);
        }
      }));
    }

    /** @param {number} index */
    const canceller = (index) => (/** @type {unknown} */ reason) => {
      reasons[index] = reason;
      if (0 in reasons && 1 in reasons) cancelled.resolve(reader.cancel(reasons));
      return cancelled.promise;
    };
    const branches = [0, 1].map((index) => new ReadableStream({ pull, cancel: canceller(index) }));
    /** @type {Source[]} */
    const sources = branches.map((branch) => branch[kState]);
    reader.closed.catch((error) => sources.forEach((source) => source.fail(error))).then(cancelled.resolve);
    return branches;
  }

  /** @param {{ preventCancel?: boolean }} [options] */
  values(options) {
    const reader = this.getReader();
    return (async function* () {
      try {
        for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
      } finally {
        const cancelling = options?.preventCancel ? undefined : reader.cancel();
        reader.releaseLock();
        await cancelling;
      }
    })();
  }

  /** @param {{ preventCancel?: boolean }} [options] */
  [Symbol.asyncIterator](options) {
    return this.values(options);
  }
}

module.exports = { ReadableStream, ReadableStreamDefaultReader };
