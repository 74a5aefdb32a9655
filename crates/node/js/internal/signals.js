// Signals: their names, and calling back from the event loop when one comes.

const { Watcher } = require("internal/loop");
const { checkCall } = require("internal/outcome");

const runtime = binding("runtime");

/** @type {Record<string, number>} */
const numbers = Object.assign(Object.create(null), Object.fromEntries(binding("os").signals()));
/** @type {Map<number, Set<() => void>>} */
const listeners = new Map();
/** @type {InstanceType<typeof Watcher> | undefined} */
let watcher;

/** @param {number} number */
function nameOf(number) {
  return Object.keys(numbers).find((name) => numbers[name] === number);
}

/** @param {unknown} signal A name or a number. @returns {number} */
function numberOf(signal) {
  if (typeof signal === "number" && (signal === 0 || nameOf(signal))) return signal;
  const number = typeof signal === "string" ? numbers[signal.toUpperCase()] : undefined;
  if (number === undefined) throw new (require("internal/system_codes").ERR_UNKNOWN_SIGNAL)(signal);
  return number;
}

/** One signal a turn: if a listener throws, the others are still in the pipe. */
function dispatch() {
  const byte = new Uint8Array(1);
  if (binding("fs").read(watcher.fd, byte, 0, 1, -1) !== 1) return;
  for (const listener of [...(listeners.get(byte[0]) ?? [])]) listener();
}

/** Catches a signal. That does not keep the process running. @param {string} name @param {() => void} listener */
function listen(name, listener) {
  const number = numbers[name];
  if (!listeners.has(number)) {
    const fd = checkCall(runtime.catchSignal(number), "uv_signal_start");
    listeners.set(number, new Set());
    watcher ??= new Watcher(fd, "read", dispatch);
    watcher.isReferenced = false;
    watcher.start();
  }
  listeners.get(number).add(listener);
}

/** @param {string} name @param {() => void} listener */
function stopListening(name, listener) {
  const number = numbers[name];
  if (!listeners.get(number)?.delete(listener) || listeners.get(number).size > 0) return;
  listeners.delete(number);
  runtime.releaseSignal(number);
  if (listeners.size === 0) watcher.stop();
}

module.exports = { numbers, nameOf, numberOf, listen, stopListening };
