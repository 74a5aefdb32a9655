// The event loop. A turn runs the timers that are due, then waits for files and runs their callbacks, then runs the
// immediates. After each callback come the ticks and then the promise jobs.
//
// What a callback throws leaves the turn, and the Rust side deals with it. So each callback is taken off its queue before
// it runs, and the next turn carries on with the rest.

const Queue = require("internal/queue");

const runtime = binding("runtime");

/**
 * The timers and immediates, which `node:timers` supplies once it is loaded.
 * @typedef {object} Scheduler
 * @property {() => boolean} isAlive Whether any of them keeps the process running.
 * @property {() => number} delay Milliseconds until one is due.
 * @property {() => boolean} runTimers Tells whether any was due.
 * @property {() => void} runImmediates
 */

/** @type {Scheduler | undefined} */
let scheduler;
/** @type {Queue<() => void>} */
const ticks = new Queue();
/** @type {Queue<() => void>} */
const deferred = new Queue();
/** @type {Set<Watcher>} */
const watchers = new Set();
/** Things other than watchers that keep the process running, such as its children. @type {Set<object>} */
const holders = new Set();
/** Ties a callback to the asynchronous context that it was scheduled in. @type {((callback: any) => any) | undefined} */
let binder;

/** @template {Function} F @param {F} callback @returns {F} */
function bind(callback) {
  return binder === undefined ? callback : binder(callback);
}

/** Calls back in each turn in which a file can be read or written without blocking. */
class Watcher {
  isReferenced = true;

  /** @param {number} fd @param {"read" | "write"} interest @param {() => void} callback */
  constructor(fd, interest, callback) {
    this.fd = fd;
    this.interest = interest;
    this.callback = bind(callback);
  }

  start() {
    watchers.add(this);
  }

  stop() {
    watchers.delete(this);
  }
}

/** @param {(...values: any[]) => void} callback @param {any[]} values */
function nextTick(callback, ...values) {
  if (typeof callback !== "function") require("internal/validators").validateFunction(callback, "callback");
  ticks.push(bind(values.length === 0 ? callback : () => callback(...values)));
}

/** Runs `callback` with those of the files, in the next turn. @param {() => void} callback */
function defer(callback) {
  deferred.push(bind(callback));
}

/** Runs ticks and promise jobs until there are none, and reports the rejections that nothing has handled. */
function checkpoint() {
  for (;;) {
    while (ticks.length > 0) ticks.shift()();
    runtime.runJobs();
    if (ticks.length > 0) continue;
    const rejection = runtime.takeRejection();
    if (rejection === undefined) return;
    require("internal/process/ending").reportRejection(rejection[0], rejection[1]);
  }
}

function isAlive() {
  if (deferred.length > 0 || holders.size > 0 || scheduler?.isAlive()) return true;
  for (const watcher of watchers) if (watcher.isReferenced) return true;
  return false;
}

/** Milliseconds until there is something to do that does not wait for a file. */
function delay() {
  return deferred.length > 0 ? 0 : (scheduler?.delay() ?? Infinity);
}

/** @param {number} timeout In milliseconds. */
function poll(timeout) {
  if (timeout === 0 && watchers.size === 0) return;
  const readers = [...watchers].filter((watcher) => watcher.interest === "read");
  const writers = [...watchers].filter((watcher) => watcher.interest === "write");
  const numbers = (/** @type {Watcher[]} */ list) => list.map((watcher) => watcher.fd);
  for (const index of runtime.wait(numbers(readers), numbers(writers), timeout)) {
    const watcher = readers[index] ?? writers[index - readers.length];
    if (!watchers.has(watcher)) continue;
    watcher.callback();
    checkpoint();
  }
}

/** @param {number} longestWait In milliseconds. */
function turn(longestWait) {
  // After a timer, the host may have something to do before we wait.
  const hasRunTimers = scheduler?.runTimers();
  poll(isAlive() && !hasRunTimers ? Math.min(delay(), longestWait) : 0);
  for (let count = deferred.length; count > 0; count--) {
    deferred.shift()();
    checkpoint();
  }
  scheduler?.runImmediates();
}

module.exports = {
  Watcher,
  holders,
  bind,
  nextTick,
  defer,
  checkpoint,
  isAlive,
  delay,
  turn,
  hasWatchers: () => watchers.size > 0,
  setScheduler: (/** @type {Scheduler} */ given) => void (scheduler = given),
  setBinder: (/** @type {typeof binder} */ given) => void (binder = given),
};
