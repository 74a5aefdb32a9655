// The functions of `node:events` that take an `EventEmitter` or an `EventTarget`.

const EventEmitter = require("events");
const Queue = require("internal/queue");
const { abortedBy, codes } = require("internal/errors");
const { kEmptyObject } = require("internal/util");
const checks = require("internal/validators");

/** The limits set on event targets, which never warn. @type {WeakMap<object, number>} */
const targetLimits = new WeakMap();

/** Listeners that are removed together. */
class Subscriptions {
  /** @type {(() => void)[]} */
  #removers = [];

  /** @param {any} source @param {string | symbol} name @param {Function} listener */
  add(source, name, listener) {
    if (typeof source?.on === "function") {
      source.on(name, listener);
      this.#removers.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(name, listener);
      this.#removers.push(() => source.removeEventListener(name, listener));
    } else {
      throw checks.typeError("emitter", "EventEmitter", source);
    }
  }

  /**
   * Calls `fail` when `source` has an error or `signal` aborts.
   * @param {any} source @param {string | symbol} name @param {any} signal @param {(error: unknown) => void} fail
   */
  addFailures(source, name, signal, fail) {
    if (name !== "error" && typeof source.on === "function") this.add(source, "error", fail);
    if (signal) this.add(signal, "abort", () => fail(abortedBy(signal)));
  }

  removeAll() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

/** The signal among `options`, which has not aborted yet. @param {any} options */
function liveSignal(options) {
  checks.validateObject(options, "options");
  checks.validateAbortSignal(options.signal, "options.signal");
  if (options.signal?.aborted) throw abortedBy(options.signal);
  return options.signal;
}

/** @param {any} emitter @param {string | symbol} name @param {any} [options] @returns {Promise<any[]>} */
async function once(emitter, name, options = kEmptyObject) {
  const signal = liveSignal(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(emitter, name, (/** @type {any[]} */ ...values) => {
      subscriptions.removeAll();
      resolve(values);
    });
    subscriptions.addFailures(emitter, name, signal, (error) => {
      subscriptions.removeAll();
      reject(error);
    });
  });
}

/**
 * The events of one name, as an iterator.
 * @param {any} emitter @param {string | symbol} name @param {any} options
 * @param {(values: any[]) => any} pick Makes an item of an event's arguments.
 * @returns {AsyncIterableIterator<any>}
 */
function iterate(emitter, name, options, pick) {
  const signal = liveSignal(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  checks.validateInteger(high, "options.highWaterMark", 1);
  checks.validateInteger(low, "options.lowWaterMark", 1);

  const items = new Queue();
  /** @type {Queue<PromiseWithResolvers<IteratorResult<any>>>} */
  const readers = new Queue();
  const subscriptions = new Subscriptions();
  /** @type {{ error: unknown } | undefined} */
  let failure;
  let isPaused = false;
  let isClosed = false;

  function close() {
    isClosed = true;
    subscriptions.removeAll();
    for (const reader of readers.takeAll()) reader.resolve({ value: undefined, done: true });
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    close();
  }

  subscriptions.add(emitter, name, (/** @type {any[]} */ ...values) => {
    if (readers.length > 0) return readers.shift().resolve({ value: pick(values), done: false });
    items.push(pick(values));
    if (!isPaused && items.length > high) {
      isPaused = true;
      emitter.pause();
    }
  });
  subscriptions.addFailures(emitter, name, signal, fail);
  for (const closing of options.close ?? []) subscriptions.add(emitter, closing, close);

  return Object.setPrototypeOf(
    {
      next() {
        if (items.length > 0) {
          const value = items.shift();
          if (isPaused && items.length < low && !isClosed) {
            isPaused = false;
            emitter.resume();
          }
          return Promise.resolve({ value, done: false });
        }
        if (failure) {
          const { error } = failure;
          failure = undefined;
          return Promise.reject(error);
        }
        if (isClosed) return Promise.resolve({ value: undefined, done: true });
        const reader = Promise.withResolvers();
        readers.push(reader);
        return reader.promise;
      },
      return() {
        close();
        return Promise.resolve({ value: undefined, done: true });
      },
      /** @param {unknown} error */
      throw(error) {
        if (!(error instanceof Error)) throw checks.typeError("EventEmitter.AsyncIterator", "Error", error);
        fail(error);
      },
    },
    Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype),
  );
}

/** @param {any} emitter @param {string | symbol} name @param {any} [options] */
function on(emitter, name, options = kEmptyObject) {
  return iterate(emitter, name, options, (values) => values);
}

/** @param {any} value */
const isTarget = (value) => typeof value?.addEventListener === "function";

/** @param {any} emitter @param {string | symbol} name @returns {Function[]} */
function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === "function") return emitter.listeners(name);
  if (isTarget(emitter)) throw new codes.ERR_FEATURE_UNAVAILABLE_ON_PLATFORM("getEventListeners for an EventTarget");
  throw checks.typeError("emitter", ["EventEmitter", "EventTarget"], emitter);
}

/** @param {any} emitter @returns {number} */
function getMaxListeners(emitter) {
  if (typeof emitter?.getMaxListeners === "function") return emitter.getMaxListeners();
  if (isTarget(emitter)) return targetLimits.get(emitter) ?? /** @type {any} */ (EventEmitter).defaultMaxListeners;
  throw checks.typeError("emitter", ["EventEmitter", "EventTarget"], emitter);
}

/** @param {number} [limit] @param {any[]} emitters */
function setMaxListeners(limit = /** @type {any} */ (EventEmitter).defaultMaxListeners, ...emitters) {
  checks.validateNumber(limit, "setMaxListeners", 0);
  if (emitters.length === 0) /** @type {any} */ (EventEmitter).defaultMaxListeners = limit;
  for (const emitter of emitters) {
    if (typeof emitter?.setMaxListeners === "function") emitter.setMaxListeners(limit);
    else if (isTarget(emitter)) targetLimits.set(emitter, limit);
    else throw checks.typeError("eventTargets", ["EventEmitter", "EventTarget"], emitter);
  }
}

/** @param {any} signal @param {Function} listener */
function addAbortListener(signal, listener) {
  checks.validateAbortSignal(signal ?? null, "signal");
  checks.validateFunction(listener, "listener");
  if (signal.aborted) Promise.resolve().then(() => listener());
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

module.exports = {
  Subscriptions,
  once,
  on,
  iterate,
  getEventListeners,
  getMaxListeners,
  setMaxListeners,
  addAbortListener,
};
