// Converts between web streams and node's: the `fromWeb` and `toWeb` of `Readable`, `Writable` and `Duplex`.

const { abortError } = require("internal/stream/errors");
const finished = require("internal/stream/finished");
const Readable = require("internal/stream/readable");
const status = require("internal/stream/status");
const { Writable } = require("internal/stream/writable");
const { ReadableStream } = require("internal/web_streams/readable");
const { WritableStream } = require("internal/web_streams/writable");

const readable = {
  /** @param {any} stream @param {object} [options] */
  fromWeb(stream, options) {
    const reader = stream.getReader();
    const adapter = new Readable({
      ...options,
      read: () =>
        void reader.read().then((/** @type {any} */ step) => adapter.push(step.done ? null : step.value), destroy),
      destroy(/** @type {unknown} */ error, /** @type {Function} */ callback) {
        const done = () => callback(error);
        reader.cancel(error).then(done, done);
      },
    });
    const destroy = (/** @type {unknown} */ error) => adapter.destroy(error);
    return adapter;
  },

  /** @param {any} stream @param {{ strategy?: object }} [options] */
  toWeb(stream, options) {
    status.validateStream(stream, "streamReadable");
    const chunks = stream[Symbol.asyncIterator]();
    // The iterator throws the stream's error, but does not listen until it is first asked.
    stream.on("error", () => {});
    /** @param {any} controller */
    async function pull(controller) {
      const { value, done } = await chunks.next();
      if (done) controller.close();
      else
        controller.enqueue(value instanceof Uint8Array && !stream.readableObjectMode ? new Uint8Array(value) : value);
    }
    return new ReadableStream(
      { pull, cancel: (/** @type {unknown} */ reason) => status.destroy(stream, reason) },
      options?.strategy,
    );
  },
};

const writable = {
  /** @param {any} stream @param {object} [options] */
  fromWeb(stream, options) {
    const writer = stream.getWriter();
    /** @param {Promise<unknown>} promise @param {(error?: unknown) => void} callback */
    const report = (promise, callback) =>
      void promise.then(
        () => callback(),
        (error) => callback(error ?? abortError()),
      );
    return new Writable({
      ...options,
      write: (/** @type {unknown} */ chunk, /** @type {string} */ _, /** @type {any} */ callback) =>
        report(writer.write(chunk), callback),
      final: (/** @type {any} */ callback) => report(writer.close(), callback),
      destroy: (/** @type {unknown} */ error, /** @type {Function} */ callback) =>
        report(writer.abort(error), () => callback(error)),
    });
  },

  /** @param {any} stream */
  toWeb(stream) {
    status.validateStream(stream, "streamWritable");
    /** @param {(callback: (error?: unknown) => void) => void} action @returns {Promise<void>} */
    const promised = (action) =>
      new Promise((resolve, reject) => action((error) => (error ? reject(error) : resolve())));
    const ended = promised((callback) => finished(stream, { readable: false }, callback));
    return new WritableStream({
      start: (/** @type {any} */ controller) => void ended.catch((error) => controller.error(error)),
      write: (/** @type {unknown} */ chunk) => promised((callback) => stream.write(chunk, callback)),
      close() {
        stream.end();
        return ended;
      },
      abort: (/** @type {unknown} */ reason) => status.destroy(stream, reason),
    });
  },
};

const duplex = {
  /** @param {{ readable: unknown, writable: unknown }} pair @param {object} [options] */
  fromWeb(pair, options) {
    const sides = {
      readable: readable.fromWeb(pair.readable, options),
      writable: writable.fromWeb(pair.writable, options),
    };
    return require("internal/stream/compose").toDuplex(sides, "pair");
  },

  /** @param {any} stream */
  toWeb: (stream) => ({ readable: readable.toWeb(stream), writable: writable.toWeb(stream) }),
};

/** A web stream of any kind as one of node's; anything else as it is. @param {any} value @returns {any} */
function adapt(value) {
  if (typeof value?.getWriter === "function") return writable.fromWeb(value, { objectMode: true });
  if (typeof value?.getReader === "function") return readable.fromWeb(value, { objectMode: true });
  return value;
}

module.exports = { readable, writable, duplex, adapt };
