// Runs the tasks of the web globals, such as a port's messages and `AbortSignal.timeout`, in the event loop.

const { defer } = require("internal/loop");

/** @param {() => void} task @param {number} milliseconds @param {boolean} keepsAlive */
module.exports = function schedule(task, milliseconds, keepsAlive) {
  if (milliseconds === 0 && keepsAlive) return defer(task);
  const timer = require("timers").setTimeout(task, Math.min(milliseconds, 2 ** 31 - 1));
  if (!keepsAlive) timer.unref();
};
