// `node:timers`: timeouts, intervals and immediates.

const loop = require("internal/loop");
const Queue = require("internal/queue");
const TimerHeap = require("internal/timer_heap");

const { now, clearHostTimer } = binding("runtime");

const MAX_DELAY = 2 ** 31 - 1;

/** @type {TimerHeap<Timeout>} */
const timeouts = new TimerHeap();
/** @type {Queue<Immediate>} */
const immediates = new Queue();
/** The timeouts that have been turned into a number, by which they can be cleared. @type {Map<number, Timeout>} */
const numbered = new Map();
/** Above the numbers of the host's own timers, which `clearTimeout` takes too. */
let lastNumber = 2 ** 30;
let referencedTimeouts = 0;
let referencedImmediates = 0;

/** @param {unknown} callback */
function checkCallback(callback) {
  if (typeof callback !== "function") require("internal/validators").validateFunction(callback, "callback");
}

class Timeout {
  _due = 0;
  _order = 0;
  _index = -1;
  _destroyed = false;
  #isReferenced = true;
  #number = 0;

  /** @param {Function} callback @param {any} delay @param {unknown[]} values @param {boolean} repeats */
  constructor(callback, delay, values, repeats) {
    checkCallback(callback);
    delay *= 1;
    if (delay > MAX_DELAY) {
      const message = `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
      require("process").emitWarning(message, "TimeoutOverflowWarning");
    }
    this._idleTimeout = delay >= 1 && delay <= MAX_DELAY ? delay : 1;
    this._onTimeout = loop.bind(callback);
    this._timerArgs = values;
    this._repeat = repeats ? this._idleTimeout : null;
    this.refresh();
  }

  /** Starts the delay again, also after the callback has run. */
  refresh() {
    if (this._onTimeout === null) return this;
    this._unschedule();
    this._destroyed = false;
    this._due = Math.floor(now()) + Math.trunc(this._idleTimeout);
    timeouts.add(this);
    if (this.#isReferenced) referencedTimeouts++;
    return this;
  }

  _unschedule() {
    if (this._index < 0) return;
    timeouts.remove(this);
    if (this.#isReferenced) referencedTimeouts--;
  }

  _finish() {
    this._unschedule();
    this._destroyed = true;
    if (this.#number !== 0) numbered.delete(this.#number);
  }

  /** @param {boolean} isReferenced */
  #setReferenced(isReferenced) {
    if (this._index >= 0) referencedTimeouts += Number(isReferenced) - Number(this.#isReferenced);
    this.#isReferenced = isReferenced;
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  hasRef() {
    return this.#isReferenced;
  }

  close() {
    this._finish();
    this._onTimeout = null;
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    this.#number ||= ++lastNumber;
    if (!this._destroyed) numbered.set(this.#number, this);
    return this.#number;
  }
}

class Immediate {
  _destroyed = false;
  #isReferenced = false;

  /** @param {Function} callback @param {unknown[]} values */
  constructor(callback, values) {
    checkCallback(callback);
    this._onImmediate = loop.bind(callback);
    this._argv = values;
    immediates.push(this.ref());
  }

  ref() {
    if (!this.#isReferenced && !this._destroyed) {
      this.#isReferenced = true;
      referencedImmediates++;
    }
    return this;
  }

  unref() {
    if (this.#isReferenced) referencedImmediates--;
    this.#isReferenced = false;
    return this;
  }

  hasRef() {
    return this.#isReferenced;
  }

  [Symbol.dispose]() {
    clearImmediate(this);
  }
}

/** @param {Function} callback @param {number} [delay] @param {unknown[]} values */
function setTimeout(callback, delay, ...values) {
  return new Timeout(callback, delay, values, false);
}

/** @param {Function} callback @param {number} [delay] @param {unknown[]} values */
function setInterval(callback, delay, ...values) {
  return new Timeout(callback, delay, values, true);
}

/** @param {Function} callback @param {unknown[]} values */
function setImmediate(callback, ...values) {
  return new Immediate(callback, values);
}

/** @param {unknown} timer */
function clearTimeout(timer) {
  if (timer instanceof Timeout) {
    timer.close();
  } else if (typeof timer === "number" || typeof timer === "string") {
    numbered.get(Number(timer))?.close();
    clearHostTimer?.(timer);
  }
}

/** @param {unknown} timer */
function clearInterval(timer) {
  clearTimeout(timer);
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate.unref()._destroyed = true;
}

loop.setScheduler({
  isAlive: () => referencedTimeouts + referencedImmediates > 0,

  delay() {
    return referencedImmediates > 0 ? 0 : Math.max(0, (timeouts.first()?._due ?? Infinity) - now());
  },

  runTimers() {
    const time = now();
    if (!(timeouts.first()?._due <= time)) return false;
    for (let timer = timeouts.first(); timer !== undefined && timer._due <= time; timer = timeouts.first()) {
      if (timer._repeat === null) timer._finish();
      else timer.refresh();
      timer._onTimeout(...timer._timerArgs);
      loop.checkpoint();
    }
    return true;
  },

  runImmediates() {
    for (let count = immediates.length; count > 0; count--) {
      const immediate = immediates.shift();
      if (immediate._destroyed) continue;
      clearImmediate(immediate);
      immediate._onImmediate(...immediate._argv);
      loop.checkpoint();
    }
  },
});

module.exports = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
Object.defineProperty(module.exports, "promises", { enumerable: true, get: () => require("timers/promises") });
const promisified = Symbol.for("nodejs.util.promisify.custom");
Object.defineProperty(setTimeout, promisified, { get: () => require("timers/promises").setTimeout });
Object.defineProperty(setImmediate, promisified, { get: () => require("timers/promises").setImmediate });
