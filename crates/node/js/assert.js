// `node:assert`. Libraries load it for `assert(condition)` alone, so all else is loaded when it is needed.

const AssertionError = require("internal/assert/error");
const { typeError } = require("internal/validators");

/** @typedef {string | Error | undefined} Message */

/**
 * @param {Function} assertion @param {string} operator @param {unknown} actual @param {unknown} expected
 * @param {Message} message @param {string} [generated] The message if none was given, in place of the operator's own.
 */
function failure(assertion, operator, actual, expected, message, generated) {
  if (message instanceof Error) return message;
  const error = new AssertionError({
    message: message ?? generated,
    actual,
    expected,
    operator,
    stackStartFn: assertion,
  });
  error.generatedMessage = !message;
  return error;
}

/** Makes `assert` or `assert.strict`, which differ only in their properties. @returns {any} */
function newOk() {
  return function ok(/** @type {unknown} */ value, /** @type {Message} */ message) {
    if (value) return;
    if (arguments.length === 0)
      throw failure(ok, "==", value, true, undefined, "No value argument passed to `assert.ok()`");
    const quoted = message === undefined ? require("internal/assert/messages").describeFalsyCall(ok) : undefined;
    throw failure(ok, "==", value, true, message, quoted);
  };
}

const assert = newOk();

/**
 * Defines the assertion that two values are alike, and its opposite.
 * @param {string} name @param {(actual: any, expected: any) => boolean} areAlike @param {string[]} [operators]
 */
function defineComparisons(name, areAlike, operators) {
  const opposite = `not${name[0].toUpperCase()}${name.slice(1)}`;
  assert[name] = comparison(name, operators?.[0] ?? name, areAlike, true);
  assert[opposite] = comparison(opposite, operators?.[1] ?? opposite, areAlike, false);
}

/**
 * @param {string} name @param {string} operator @param {(actual: any, expected: any) => boolean} areAlike
 * @param {boolean} wanted
 */
function comparison(name, operator, areAlike, wanted) {
  /** @param {unknown} actual @param {unknown} expected @param {Message} message */
  function compare(actual, expected, message) {
    if (arguments.length < 2) throw new (require("internal/errors").codes.ERR_MISSING_ARGS)("actual", "expected");
    if (areAlike(actual, expected) !== wanted) throw failure(compare, operator, actual, expected, message);
  }
  return Object.defineProperty(compare, "name", { value: name });
}

/** @param {import("internal/util/compare").Mode} mode @returns {(actual: unknown, expected: unknown) => boolean} */
const deeply = (mode) => (actual, expected) => require("internal/util/compare").isDeepEqual(actual, expected, mode);

defineComparisons("equal", (actual, expected) => actual == expected || Object.is(actual, expected), ["==", "!="]);
defineComparisons("strictEqual", Object.is);
defineComparisons("deepEqual", deeply("loose"));
defineComparisons("deepStrictEqual", deeply("strict"));
assert.partialDeepStrictEqual = comparison("partialDeepStrictEqual", "partialDeepStrictEqual", deeply("partial"), true);

/**
 * @param {Function} assertion @param {any} text @param {RegExp} pattern @param {Message} message
 * @param {boolean} wanted
 */
function checkMatch(assertion, text, pattern, message, wanted) {
  if (!require("util/types").isRegExp(pattern)) throw typeError("regexp", "RegExp", pattern);
  if (typeof text === "string" && pattern.test(text) === wanted) return;
  const { inspect } = require("internal/util/inspect");
  const verb = wanted ? "did not match" : "was expected to not match";
  const generated =
    typeof text === "string"
      ? `The input ${verb} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`
      : `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
  throw failure(assertion, assertion.name, text, pattern, message, generated);
}

const throwing = () => require("internal/assert/throwing");

Object.assign(assert, {
  ok: assert,
  AssertionError,

  /** @param {Message} [message] */
  fail(message) {
    throw failure(assert.fail, "fail", undefined, undefined, message, "Failed");
  },

  /** @param {any} value */
  ifError(value) {
    if (value === null || value === undefined) return;
    const isError = typeof value === "object" && typeof value.message === "string";
    const shown = isError ? value.message || value.constructor?.name : require("internal/util/inspect").inspect(value);
    throw failure(assert.ifError, "ifError", value, null, `ifError got unwanted exception: ${shown}`);
  },

  /** @param {string} text @param {RegExp} pattern @param {Message} message */
  match(text, pattern, message) {
    checkMatch(assert.match, text, pattern, message, true);
  },

  /** @param {string} text @param {RegExp} pattern @param {Message} message */
  doesNotMatch(text, pattern, message) {
    checkMatch(assert.doesNotMatch, text, pattern, message, false);
  },

  /** @param {Function} action @param {unknown} expected @param {Message} message */
  throws(action, expected, message) {
    throwing().expectError(assert.throws, throwing().attempt(action), expected, message);
  },

  /** @param {Function} action @param {unknown} unwanted @param {Message} message */
  doesNotThrow(action, unwanted, message) {
    throwing().expectNoError(assert.doesNotThrow, throwing().attempt(action), unwanted, message);
  },

  /** @param {unknown} action @param {unknown} expected @param {Message} message */
  async rejects(action, expected, message) {
    throwing().expectError(assert.rejects, await throwing().attemptAsync(action), expected, message);
  },

  /** @param {unknown} action @param {unknown} unwanted @param {Message} message */
  async doesNotReject(action, unwanted, message) {
    throwing().expectNoError(assert.doesNotReject, await throwing().attemptAsync(action), unwanted, message);
  },
});

assert.strict = Object.assign(newOk(), assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});
assert.strict.strict = assert.strict;

module.exports = assert;
