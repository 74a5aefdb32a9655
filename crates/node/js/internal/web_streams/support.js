// What readable and writable web streams share: a queue that a strategy measures, and promises that may go unobserved.

const { codes } = require("internal/errors");
const Queue = require("internal/queue");
const { validateFunction, validateObject } = require("internal/validators");

/** The property of a public stream that holds its `Source` or `Sink`. */
const kState = Symbol("state");

function ignore() {}

/** @param {string} message */
function stateError(message) {
  return Object.assign(new TypeError(`Invalid state: ${message}`), { code: "ERR_INVALID_STATE" });
}

/** @param {string} name @param {unknown} value */
function sizeError(name, value) {
  return Object.assign(new RangeError(new codes.ERR_INVALID_ARG_VALUE(name, value).message), {
    code: "ERR_INVALID_ARG_VALUE",
  });
}

/** A promise with its means of settling, whose rejection need not be handled. @returns {PromiseWithResolvers<any>} */
function quietPromise() {
  const pending = Promise.withResolvers();
  pending.promise.catch(ignore);
  return pending;
}

/** @param {unknown} reason */
function quietRejection(reason) {
  const pending = quietPromise();
  pending.reject(reason);
  return pending;
}

/**
 * An optional method of a source, sink or transformer, as a function that gives a promise.
 * @param {any} owner @param {string} name
 * @returns {(...values: unknown[]) => Promise<any>}
 */
function hook(owner, name) {
  const method = owner[name];
  if (method !== undefined) validateFunction(method, name);
  return async (...values) => method?.apply(owner, values);
}

class MeasuredQueue {
  /** @type {Queue<{ chunk: unknown, size: number }>} */
  #entries = new Queue();
  #total = 0;

  /** @param {any} strategy @param {number} defaultMark @param {(chunk: any) => number} [defaultSize] */
  constructor(strategy, defaultMark, defaultSize = () => 1) {
    if (strategy !== undefined && strategy !== null) validateObject(strategy, "strategy");
    this.highWaterMark = Number(strategy?.highWaterMark ?? defaultMark);
    this.measure = strategy?.size ?? defaultSize;
    validateFunction(this.measure, "strategy.size");
    if (!(this.highWaterMark >= 0)) throw sizeError("strategy.highWaterMark", this.highWaterMark);
  }

  get length() {
    return this.#entries.length;
  }

  /** How much more it would like. */
  get room() {
    return this.highWaterMark - this.#total;
  }

  /** @param {unknown} chunk */
  push(chunk) {
    const size = Number(this.measure.call(undefined, chunk));
    if (!(size >= 0 && size < Infinity)) throw sizeError("size", size);
    this.#entries.push({ chunk, size });
    this.#total += size;
  }

  first() {
    return this.#entries.first().chunk;
  }

  shift() {
    const { chunk, size } = this.#entries.shift();
    this.#total = Math.max(this.#total - size, 0);
    return chunk;
  }

  clear() {
    this.#entries.takeAll();
    this.#total = 0;
  }
}

module.exports = { kState, ignore, stateError, quietPromise, quietRejection, hook, MeasuredQueue };
