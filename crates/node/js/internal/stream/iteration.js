// Readable streams as async iterators, and iterables as readable streams.

const { nextTick } = require("internal/loop");
const { streamError } = require("internal/stream/errors");
const finished = require("internal/stream/finished");
const Readable = require("internal/stream/readable");
const status = require("internal/stream/status");
const { typeError, validateObject } = require("internal/validators");

/** @param {any} stream @param {boolean} destroysOnReturn @returns {AsyncGenerator<any>} */
async function* chunksOf(stream, destroysOnReturn) {
  let wake = () => {};
  const onReadable = () => wake();
  /** @type {{ error: unknown } | undefined} */
  let outcome;
  stream.on("readable", onReadable);
  const stopWatching = finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
    outcome = { error };
    wake();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome === undefined) await new Promise((resolve) => (wake = () => resolve(undefined)));
      else if (outcome.error) throw outcome.error;
      else return;
    }
  } finally {
    const mayDestroy = outcome === undefined || stream._readableState.autoDestroy;
    if (mayDestroy && (destroysOnReturn || outcome?.error)) {
      status.destroy(stream, null);
    } else {
      stream.removeListener("readable", onReadable);
      stopWatching();
    }
  }
}

/** @this {any} @param {{ destroyOnReturn?: boolean }} [options] */
function iterator(options) {
  if (options !== undefined) validateObject(options, "options");
  const stream = typeof this.read === "function" ? this : Readable.wrap(this, { objectMode: true });
  return Object.assign(chunksOf(stream, options?.destroyOnReturn !== false), { stream });
}

/** @param {any} iterable @param {object} [options] @param {any} [Class] `Readable` or `Duplex`. @returns {any} */
function from(iterable, options, Class = Readable) {
  if (!status.isIterable(iterable)) throw typeError("iterable", "Iterable", iterable);
  if (typeof iterable === "string" || require("buffer").Buffer.isBuffer(iterable)) {
    return new Class({
      objectMode: true,
      ...options,
      read() {
        this.push(iterable);
        this.push(null);
      },
    });
  }
  const isAsync = typeof iterable[Symbol.asyncIterator] === "function";
  const source = isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    try {
      let wantsMore = true;
      while (wantsMore) {
        const step = isAsync ? await source.next() : source.next();
        if (step.done) return void stream.push(null);
        const value = typeof step.value?.then === "function" ? await step.value : step.value;
        if (value === null) throw streamError("ERR_STREAM_NULL_VALUES");
        wantsMore = stream.push(value);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  /** Lets the source clean up. @param {unknown} error */
  async function close(error) {
    if (error && typeof source.throw === "function" && (await source.throw(error)).done) return;
    await (
      await source.return?.()
    )?.value;
  }

  stream._read = () => {
    if (isPulling) return;
    isPulling = true;
    pull();
  };
  stream._destroy = (/** @type {unknown} */ error, /** @type {(error?: any) => void} */ callback) => {
    close(error).then(
      () => nextTick(callback, error),
      (thrown) => nextTick(callback, thrown || error),
    );
  };
  return stream;
}

module.exports = { iterator, from };
