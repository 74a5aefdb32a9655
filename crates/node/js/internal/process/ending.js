// How a process ends: its exit status, its last events, and the errors that nothing has caught.

const process = require("process");

const runtime = binding("runtime");

/** Where the exception that is on its way out came from. */
let origin = "uncaughtException";
/** @type {((error: unknown) => void) | null} */
let captureCallback = null;

const status = () => Number(process.exitCode ?? 0);

/** Emits `exit`, once, and gives the status. @param {number} [imposedStatus] */
function finish(imposedStatus) {
  if (!process._exiting) {
    process._exiting = true;
    if (imposedStatus !== undefined) process.exitCode = imposedStatus;
    process.emit("exit", status());
  }
  return status();
}

/** @param {number | string} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  process.reallyExit(finish());
}

/** Offers an exception to the program, and tells whether it has taken it. @param {unknown} error */
function offerException(error) {
  const source = origin;
  origin = "uncaughtException";
  process.emit("uncaughtExceptionMonitor", error, source);
  if (captureCallback === null) return process.emit("uncaughtException", error, source);
  captureCallback(error);
  return true;
}

/** @param {Promise<unknown>} promise @param {any} reason */
function reportRejection(promise, reason) {
  if (process.emit("unhandledRejection", reason, promise)) return;
  origin = "unhandledRejection";
  if (typeof reason === "object" && reason !== null && "stack" in reason) throw reason;
  const shown = typeof reason === "string" ? reason : require("util").inspect(reason);
  throw new (require("internal/system_codes").ERR_UNHANDLED_REJECTION)(shown);
}

/** @param {typeof captureCallback} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null) {
    require("internal/validators").validateFunction(callback, "fn");
    if (captureCallback !== null) throw new (require("internal/system_codes").ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET)();
  }
  captureCallback = callback;
}

module.exports = {
  finish,
  exit,
  offerException,
  reportRejection,
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => captureCallback !== null,
  reallyExit: (/** @type {number} */ code) => runtime.exit(code | 0),
  beforeExit: () => void process.emit("beforeExit", status()),
};
