// `node:timers/promises`.

const { abortedBy } = require("internal/errors");
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require("internal/validators");
const timers = require("timers");

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

/** @param {Options} options */
function checkOptions(options) {
  validateObject(options, "options");
  if (options.signal !== undefined) validateAbortSignal(options.signal, "options.signal");
  if (options.ref !== undefined) validateBoolean(options.ref, "options.ref");
  if (options.signal?.aborted) throw abortedBy(options.signal);
}

/**
 * @template T
 * @param {(callback: () => void) => Disposable & { unref(): unknown }} schedule @param {T} value @param {Options} options
 * @returns {Promise<T>}
 */
function after(schedule, value, options) {
  return new Promise((resolve, reject) => {
    checkOptions(options);
    const { signal } = options;
    const abort = () => {
      timer[Symbol.dispose]();
      reject(abortedBy(signal));
    };
    const timer = schedule(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    if (options.ref === false) timer.unref();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setTimeout(delay, value, options = {}) {
  const schedule = (/** @type {() => void} */ callback) => {
    if (delay !== undefined) validateNumber(delay, "delay");
    return timers.setTimeout(callback, delay);
  };
  return after(schedule, value, options);
}

/** @param {unknown} [value] @param {Options} [options] */
function setImmediate(value, options = {}) {
  return after(timers.setImmediate, value, options);
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
async function* setInterval(delay, value, options = {}) {
  checkOptions(options);
  const { signal } = options;
  let owed = 0;
  let wake = () => {};
  const abort = () => wake();
  const timer = timers.setInterval(() => {
    owed++;
    wake();
  }, delay);
  if (options.ref === false) timer.unref();
  signal?.addEventListener("abort", abort, { once: true });
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
      for (; owed > 0; owed--) yield value;
    }
    throw abortedBy(signal);
  } finally {
    timer.close();
    signal?.removeEventListener("abort", abort);
  }
}

const scheduler = {
  wait: (/** @type {number} */ delay, /** @type {Options} */ options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
