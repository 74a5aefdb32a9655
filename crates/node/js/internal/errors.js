// The errors that the built-in modules throw, each with node's `code` and message.

/** @typedef {Error & { code: string, [detail: string]: any }} CodedError */
/** @typedef {new (...details: any[]) => CodedError} CodedErrorClass */

/** @type {Record<string, CodedErrorClass>} */
const codes = {};

/** @this {CodedError} */
function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * Adds `codes[code]`, and returns it.
 * @param {string} code
 * @param {ErrorConstructor} Base
 * @param {string | ((...details: any[]) => string)} message In a string, each `%s` stands for the next argument.
 * @returns {CodedErrorClass}
 */
function defineError(code, Base, message) {
  /** @param {any[]} details */
  function create(...details) {
    const text =
      typeof message === "function" ? message(...details) : message.replace(/%s/g, () => String(details.shift()));
    const error = new Base(text);
    // The stack's first line has the code, though `name` does not.
    error.name = `${Base.name} [${code}]`;
    /** @type {any} */ (Error).captureStackTrace(error, create);
    void error.stack;
    delete error.name;
    Object.defineProperty(error, "toString", { value: toString, writable: true, configurable: true });
    return Object.assign(error, { code });
  }
  return (codes[code] = /** @type {any} */ (create));
}

class AbortError extends Error {
  /** @param {string} [message] @param {ErrorOptions} [options] */
  constructor(message = "The operation was aborted", options = undefined) {
    super(message, options);
    this.code = "ABORT_ERR";
    this.name = "AbortError";
  }
}

/** The error of an operation that `signal` has stopped. @param {{ reason?: unknown }} signal */
function abortedBy(signal) {
  return new AbortError(undefined, { cause: signal.reason });
}

/**
 * A message whose wording is loaded with the first error that needs it.
 * @param {keyof typeof import("internal/error_messages")} name
 */
function worded(name) {
  return (/** @type {any[]} */ ...details) =>
    /** @type {Function} */ (require("internal/error_messages")[name])(...details);
}

defineError("ERR_AMBIGUOUS_ARGUMENT", TypeError, 'The "%s" argument is ambiguous. %s');
defineError("ERR_BUFFER_OUT_OF_BOUNDS", RangeError, (name) =>
  name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds",
);
defineError("ERR_ILLEGAL_CONSTRUCTOR", TypeError, "Illegal constructor");
defineError("ERR_INVALID_ARG_TYPE", TypeError, worded("invalidType"));
defineError("ERR_INVALID_ARG_VALUE", TypeError, worded("invalidValue"));
defineError("ERR_INVALID_RETURN_VALUE", TypeError, worded("invalidReturn"));
defineError("ERR_INVALID_STATE", Error, "Invalid state: %s");
defineError("ERR_INVALID_THIS", TypeError, 'Value of "this" must be of type %s');
defineError("ERR_METHOD_NOT_IMPLEMENTED", Error, "The %s method is not implemented");
defineError("ERR_MISSING_ARGS", TypeError, worded("missingArguments"));
defineError("ERR_OUT_OF_RANGE", RangeError, worded("outOfRange"));
defineError("ERR_UNKNOWN_ENCODING", TypeError, "Unknown encoding: %s");
defineError("ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", TypeError, "minijs does not have %s");

module.exports = { codes, defineError, AbortError, abortedBy };
