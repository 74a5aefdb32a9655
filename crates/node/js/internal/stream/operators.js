// The methods of `Readable` that are named after those of arrays. Each takes `options.signal`.

const { abortError, streamError } = require("internal/stream/errors");
const { from } = require("internal/stream/iteration");
const { addAbortSignal } = require("internal/stream/lifecycle");
const {
  rangeError,
  validateAbortSignal,
  validateFunction,
  validateInteger,
  validateObject,
} = require("internal/validators");

/** @typedef {{ signal?: any, concurrency?: number }} Options */
/** @typedef {(chunk: any, context: { signal: any }) => any} Visitor */

/**
 * The chunks of a stream, which the signal destroys.
 * @param {any} stream @param {Options} [options] @returns {AsyncIterable<any>}
 */
function chunksOf(stream, options) {
  if (options !== undefined && options !== null) validateObject(options, "options");
  validateAbortSignal(options?.signal, "options.signal");
  return options?.signal
    ? addAbortSignal(
        options.signal,
        stream.on("error", () => {}),
      )
    : stream;
}

/**
 * Calls `visit` on each chunk, several at a time if the options say so, and yields each with its result, in order.
 * @param {any} stream @param {Visitor} visit @param {Options} [options]
 * @returns {AsyncIterable<{ chunk: any, result: any }>}
 */
function visited(stream, visit, options) {
  validateFunction(visit, "fn");
  const chunks = chunksOf(stream, options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  validateInteger(concurrency, "options.concurrency", 1);
  const controller = new AbortController();
  options?.signal?.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  const context = { signal: controller.signal };

  /** @param {unknown} chunk */
  const start = async (chunk) => ({ chunk, result: await visit(chunk, context) });

  return (async function* () {
    const source = chunks[Symbol.asyncIterator]();
    const running = [];
    /** @type {Promise<IteratorResult<any>> | undefined} */
    let next;
    let isDry = false;
    try {
      while (!isDry || running.length > 0) {
        if (!isDry && running.length < concurrency) next ??= source.next();
        /** @type {any} */
        const event = await Promise.race([running[0], next].filter(Boolean));
        if (options?.signal?.aborted) throw abortError(options.signal);
        if ("result" in event) {
          running.shift();
          yield event;
          continue;
        }
        next = undefined;
        isDry = event.done;
        if (isDry) continue;
        running.push(start(event.value));
        // Its failure is thrown when its turn comes.
        running.at(-1).catch(() => {});
      }
    } finally {
      controller.abort();
      next?.catch(() => {});
      if (!isDry) stream.destroy();
    }
  })();
}

/** @param {unknown} limit */
function toCount(limit) {
  const count = Number(limit) || 0;
  if (count < 0) throw rangeError("number", ">= 0", count);
  return count;
}

/**
 * A stream of what `generate` yields from `source`.
 * @template T @param {T} source @param {(source: T) => AsyncIterable<any>} generate
 */
const derive = (source, generate) => from(generate(source));

/** @type {Record<string, Function> & ThisType<any>} */
const operators = {
  /** @param {Visitor} visit @param {Options} [options] */
  map(visit, options) {
    return derive(visited(this, visit, options), async function* (visits) {
      for await (const { result } of visits) yield result;
    });
  },

  /** @param {Visitor} visit @param {Options} [options] */
  filter(visit, options) {
    return derive(visited(this, visit, options), async function* (visits) {
      for await (const { chunk, result } of visits) if (result) yield chunk;
    });
  },

  /** @param {Visitor} visit @param {Options} [options] */
  flatMap(visit, options) {
    return derive(visited(this, visit, options), async function* (visits) {
      for await (const { result } of visits) yield* result;
    });
  },

  /** @param {number} limit @param {Options} [options] */
  drop(limit, options) {
    let left = toCount(limit);
    return derive(chunksOf(this, options), async function* (chunks) {
      for await (const chunk of chunks) if (left-- <= 0) yield chunk;
    });
  },

  /** @param {number} limit @param {Options} [options] */
  take(limit, options) {
    let left = toCount(limit);
    return derive(chunksOf(this, options), async function* (chunks) {
      for await (const chunk of chunks) {
        if (left > 0) yield chunk;
        if (--left <= 0) return;
      }
    });
  },

  /** @param {Visitor} visit @param {Options} [options] */
  async forEach(visit, options) {
    for await (const each of visited(this, visit, options)) void each;
  },

  /** @param {Options} [options] */
  async toArray(options) {
    return Array.fromAsync(chunksOf(this, options));
  },

  /** @param {Visitor} visit @param {Options} [options] */
  async some(visit, options) {
    for await (const { result } of visited(this, visit, options)) if (result) return true;
    return false;
  },

  /** @param {Visitor} visit @param {Options} [options] */
  async every(visit, options) {
    for await (const { result } of visited(this, visit, options)) if (!result) return false;
    return true;
  },

  /** @param {Visitor} visit @param {Options} [options] */
  async find(visit, options) {
    for await (const { chunk, result } of visited(this, visit, options)) if (result) return chunk;
    return undefined;
  },

  /** @param {Function} combine @param {any[]} rest The initial value and the options. */
  async reduce(combine, ...rest) {
    validateFunction(combine, "reducer");
    let hasTotal = rest.length > 0;
    let total = rest[0];
    const context = { signal: rest[1]?.signal ?? new AbortController().signal };
    for await (const chunk of chunksOf(this, rest[1])) {
      total = hasTotal ? await combine(total, chunk, context) : chunk;
      hasTotal = true;
    }
    if (hasTotal) return total;
    const message = "Reduce of an empty stream requires an initial value";
    throw Object.assign(streamError("ERR_MISSING_ARGS", "reduce"), { message });
  },

  /** @param {unknown} stage @param {Options} [options] */
  compose(stage, options) {
    return chunksOf(require("internal/stream/compose").compose(this, stage), options);
  },
};

module.exports = operators;
