// Makes the errors of streams by code. They are defined when the first is needed.

const MESSAGES = {
  ERR_MULTIPLE_CALLBACK: "Callback called multiple times",
  ERR_STREAM_ALREADY_FINISHED: "Cannot call %s after a stream was finished",
  ERR_STREAM_CANNOT_PIPE: "Cannot pipe, not readable",
  ERR_STREAM_DESTROYED: "Cannot call %s after a stream was destroyed",
  ERR_STREAM_NULL_VALUES: "May not write null values to stream",
  ERR_STREAM_PREMATURE_CLOSE: "Premature close",
  ERR_STREAM_PUSH_AFTER_EOF: "stream.push() after EOF",
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: "stream.unshift() after end event",
  ERR_STREAM_WRITE_AFTER_END: "write after end",
};

/** @param {string} code One of the above, or of `internal/errors`. @param {unknown[]} details @returns {Error} */
function streamError(code, ...details) {
  const { codes, defineError } = require("internal/errors");
  const Base = code === "ERR_STREAM_NULL_VALUES" ? TypeError : Error;
  return new (codes[code] ?? defineError(code, Base, MESSAGES[code]))(...details);
}

/** The error of a stream that was given up, perhaps because of a signal. @param {any} [signal] @returns {Error} */
function abortError(signal) {
  const { AbortError, abortedBy } = require("internal/errors");
  return signal ? abortedBy(signal) : new AbortError();
}

module.exports = { streamError, abortError };
