// Makes duplex streams of other things: `Duplex.from`, `stream.compose` and `stream.duplexPair`.

const { nextTick } = require("internal/loop");
const Duplex = require("internal/stream/duplex");
const { abortError, streamError } = require("internal/stream/errors");
const finished = require("internal/stream/finished");
const { from } = require("internal/stream/iteration");
const { startPipeline } = require("internal/stream/pipeline");
const status = require("internal/stream/status");
const { PassThrough } = require("internal/stream/transform");
const { typeError, valueError } = require("internal/validators");

const SOURCES = ["Blob", "Stream", "Iterable", "AsyncIterable", "Function", "{ readable, writable } pair", "Promise"];

/**
 * One stream that writes to `input` and reads from `output`. Either may be missing.
 * @param {any} input @param {any} output
 * @param {Promise<unknown>} [completion] Must settle too, before the stream finishes.
 */
function join(input, output, completion) {
  const duplex = new Duplex({
    writable: Boolean(input),
    readable: Boolean(output),
    writableObjectMode: Boolean(input?.writableObjectMode),
    readableObjectMode: Boolean(output?.readableObjectMode),
  });
  /** @param {unknown} error */
  const failWith = (error) => void (error && duplex.destroy(error));
  completion?.catch(failWith);

  if (input) {
    const written = new Promise((resolve) => finished(input, { readable: false }, resolve));
    written.then(failWith);
    duplex._write = (
      /** @type {unknown} */ chunk,
      /** @type {string} */ encoding,
      /** @type {(error?: any) => void} */ callback,
    ) => {
      if (input.write(chunk, encoding)) callback();
      else input.once("drain", callback);
    };
    duplex._final = (/** @type {(error: unknown) => void} */ callback) => {
      input.end();
      Promise.all([written, completion]).then(([error]) => nextTick(callback, error), callback);
    };
  }
  if (output) {
    finished(output, { writable: false }, (/** @type {unknown} */ error) =>
      error ? failWith(error) : duplex.push(null),
    );
    output.pause().on("data", (/** @type {unknown} */ chunk) => duplex.push(chunk) || output.pause());
    duplex._read = () => output.resume();
  }
  duplex._destroy = (/** @type {unknown} */ error, /** @type {(error?: any) => void} */ callback) => {
    const isCutShort = (input && !duplex.writableFinished) || (output && !duplex.readableEnded);
    const reason = error ?? (isCutShort ? abortError() : null);
    status.destroy(input, reason);
    status.destroy(output, reason);
    callback(reason);
  };
  return duplex;
}

/** @param {Function} body Takes the input as an iterable, and yields the output or resolves. @param {string} name */
function fromFunction(body, name) {
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const controller = new AbortController();
  input.on("error", () => controller.abort());
  const result = body(input.iterator({ destroyOnReturn: false }), { signal: controller.signal });
  if (status.isIterable(result))
    return join(
      input,
      from(result).once("end", () => input.resume()),
    );
  if (typeof result?.then !== "function") {
    throw streamError("ERR_INVALID_RETURN_VALUE", "Iterable, AsyncIterable or AsyncFunction", name, result);
  }
  const completion = Promise.resolve(result).then((value) => {
    if (value !== undefined && value !== null) throw streamError("ERR_INVALID_RETURN_VALUE", "nully", "body", value);
    input.resume();
  });
  return join(input, undefined, completion);
}

/** @param {PromiseLike<unknown>} promise */
async function* resolution(promise) {
  const value = await promise;
  if (value !== undefined && value !== null) yield value;
}

/** @param {any} body @param {string} name @returns {any} */
function toDuplex(body, name) {
  if (status.isStream(body)) {
    const input = status.hasWritableSide(body) ? body : undefined;
    const output = status.hasReadableSide(body) ? body : undefined;
    return input && output ? body : join(input, output);
  }
  if (body?.getReader || body?.getWriter) return toDuplex(require("internal/web_streams/adapters").adapt(body), name);
  if (typeof body === "function") return fromFunction(body, name);
  if (status.isIterable(body)) return from(body, { writable: false }, Duplex);
  if (typeof body?.arrayBuffer === "function") return toDuplex(body.arrayBuffer(), name);
  if (typeof body?.then === "function") return toDuplex(resolution(body), name);
  if (typeof body?.writable === "object" || typeof body?.readable === "object") {
    /** @param {any} side */
    const asStream = (side) => (!side || status.isStream(side) ? side : toDuplex(side, name));
    return join(asStream(body.writable), asStream(body.readable));
  }
  throw typeError(name, SOURCES, body);
}

/** @param {any[]} stages @returns {any} */
function compose(...stages) {
  if (stages.length === 0) throw streamError("ERR_MISSING_ARGS", "streams");
  if (stages.length === 1) return toDuplex(stages[0], "body");
  const streams = stages.map((stage, index) => {
    const name = `streams[${index}]`;
    const stream = status.isStream(stage) ? stage : toDuplex(stage, name);
    if (index < stages.length - 1 && !status.isReadable(stream)) throw valueError(name, stage, "must be readable");
    if (index > 0 && !status.isWritable(stream)) throw valueError(name, stage, "must be writable");
    return stream;
  });
  const first = streams[0];
  const last = streams.at(-1);
  const completion = new Promise((resolve, reject) => {
    startPipeline(streams, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined)));
  });
  const duplex = join(
    status.isWritable(first) ? first : undefined,
    status.isReadable(last) ? last : undefined,
    completion,
  );
  if (!duplex.readable && !duplex.writable)
    completion.then(
      () => duplex.destroy(),
      () => {},
    );
  return duplex;
}

/** Two streams, each of which reads what the other writes. @param {object} [options] */
function duplexPair(options) {
  const pair = [new Duplex(options), new Duplex(options)];
  /** By side: the callback of the write that waits for it to read. @type {(Function | undefined)[]} */
  const waiting = [];
  pair.forEach((side, index) => {
    const other = pair[1 - index];
    side._read = () => {
      const callback = waiting[index];
      waiting[index] = undefined;
      callback?.();
    };
    side._write = (
      /** @type {any} */ chunk,
      /** @type {string} */ _,
      /** @type {(error?: any) => void} */ callback,
    ) => {
      if (chunk.length === 0) return nextTick(callback);
      waiting[1 - index] = callback;
      other.push(chunk);
    };
    side._final = (/** @type {(error?: any) => void} */ callback) => other.once("end", callback).push(null);
  });
  return pair;
}

module.exports = { toDuplex, compose, duplexPair };
