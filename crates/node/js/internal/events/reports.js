// What an emitter says when an error has no listener, or an event too many.

const { defineError } = require("internal/errors");
const { inspect } = require("internal/util/inspect");

const UnhandledError = defineError("ERR_UNHANDLED_ERROR", Error, "Unhandled error. (%s)");

/** What to throw for an "error" event that nothing listens to. @param {unknown} value */
function unhandled(value) {
  if (value instanceof Error) return value;
  return Object.assign(new UnhandledError(inspect(value)), { context: value });
}

/** @param {object} emitter @param {string | symbol} type @param {number} count @param {number} limit */
function warnOfLeak(emitter, type, count, limit) {
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  require("process").emitWarning(Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type, count }));
}

module.exports = { unhandled, warnOfLeak };
