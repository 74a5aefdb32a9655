// `AssertionError`.

const { customInspect } = require("internal/util");
const { validateObject } = require("internal/validators");

class AssertionError extends Error {
  /**
   * @param {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string,
   *   stackStartFn?: Function }} options
   */
  constructor(options) {
    validateObject(options, "options");
    const { message, actual, expected, operator } = options;
    const isGenerated = message === undefined || message === null;
    super(
      isGenerated ? require("internal/assert/messages").describeFailure(actual, expected, operator) : String(message),
    );
    // The stack's first line has the code, though `name` does not.
    Object.defineProperty(this, "name", {
      value: "AssertionError [ERR_ASSERTION]",
      writable: true,
      configurable: true,
    });
    /** @type {any} */ (Error).captureStackTrace(this, options.stackStartFn ?? new.target);
    void this.stack;
    this.name = "AssertionError";
    this.generatedMessage = !message;
    this.code = "ERR_ASSERTION";
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message shows the values already. @param {number} depth @param {object} options @returns {string} */
  [customInspect](depth, options) {
    return require("internal/util/inspect").inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

module.exports = AssertionError;
