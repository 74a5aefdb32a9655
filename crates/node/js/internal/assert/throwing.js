// The checks behind `assert.throws`, `assert.rejects` and their opposites.

const AssertionError = require("internal/assert/error");
const { codes } = require("internal/errors");
const { isDeepStrictEqual } = require("internal/util/compare");
const { inspect } = require("internal/util/inspect");
const { typeError, validateFunction, valueError } = require("internal/validators");

const isRegExp = require("util/types").isRegExp;

/** @typedef {{ error: any } | undefined} Outcome What was thrown, if anything was. */

/** @param {Function} action @returns {Outcome} */
function attempt(action) {
  validateFunction(action, "fn");
  try {
    action();
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** @param {any} action A promise, or a function that gives one. @returns {Promise<Outcome>} */
async function attemptAsync(action) {
  const promise = typeof action === "function" ? action() : action;
  if (typeof promise?.then !== "function" || typeof promise.catch !== "function") {
    if (promise === action) throw typeError("promiseFn", ["Function", "Promise"], action);
    throw new codes.ERR_INVALID_RETURN_VALUE("instance of Promise", "promiseFn", promise);
  }
  try {
    await promise;
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** Shows some properties of an error, under the name that node's messages give them. */
class Comparison {}

/** @param {any} error @param {any} expected @returns {string | undefined} */
function propertyMismatch(error, expected) {
  const { describeFailure } = require("internal/assert/messages");
  if (typeof error !== "object" || error === null) return describeFailure(error, expected, "deepStrictEqual");
  const keys = Object.keys(expected).concat(expected instanceof Error ? ["name", "message"] : []);
  if (keys.length === 0) throw valueError("error", expected, "may not be an empty object");
  /** @param {string} key */
  const fitsPattern = (key) =>
    typeof error[key] === "string" && isRegExp(expected[key]) && expected[key].test(error[key]);
  if (keys.every((key) => fitsPattern(key) || (key in error && isDeepStrictEqual(error[key], expected[key]))))
    return undefined;
  const got = new Comparison();
  const wanted = new Comparison();
  for (const key of keys) {
    if (key in error) got[key] = error[key];
    wanted[key] = fitsPattern(key) ? error[key] : expected[key];
  }
  return describeFailure(got, wanted, "deepStrictEqual");
}

/** Says how an error differs from what was expected, if it does. @param {any} error @param {any} expected */
function mismatch(error, expected) {
  if (isRegExp(expected)) {
    if (expected.test(String(error))) return undefined;
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(error))}\n`;
  }
  if (typeof expected !== "function") return propertyMismatch(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected)) {
    const start = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!(error instanceof Error)) return `${start} "${inspect(error, { depth: -1 })}"`;
    const name = error.constructor?.name ?? error.name;
    const received = name === expected.name ? "an error with identical name but a different prototype." : `"${name}"`;
    return `${start} ${received}${error.message ? `\n\nError message:\n\n${error.message}` : ""}`;
  }
  const verdict = expected.call({}, error);
  if (verdict === true) return undefined;
  const subject = `The ${expected.name ? `"${expected.name}" ` : ""}validation function`;
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : "";
  return `${subject} is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/** @param {Function} assertion */
const nounOf = (assertion) => (/reject/i.test(assertion.name) ? "rejection" : "exception");

/** @param {Function} assertion @param {Outcome} outcome @param {any} expected @param {any} [message] */
function expectError(assertion, outcome, expected, message) {
  if (typeof expected === "string" && message === undefined) {
    if (outcome && (outcome.error?.message ?? outcome.error) === expected) {
      const subject = typeof outcome.error === "string" ? "error" : "error message";
      throw new codes.ERR_AMBIGUOUS_ARGUMENT(
        "error/message",
        `The ${subject} "${expected}" is identical to the message.`,
      );
    }
    return expectError(assertion, outcome, undefined, expected);
  }
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw typeError("error", ["Object", "Error", "Function", "RegExp"], expected);
  }
  const details = { actual: outcome?.error, expected, operator: assertion.name, stackStartFn: assertion };
  if (!outcome) {
    const what = `${nounOf(assertion)}${expected?.name ? ` (${expected.name})` : ""}`;
    throw new AssertionError({ ...details, message: `Missing expected ${what}${message ? `: ${message}` : "."}` });
  }
  const problem = expected ? mismatch(outcome.error, expected) : undefined;
  if (problem === undefined) return;
  if (message instanceof Error) throw message;
  throw Object.assign(new AssertionError({ ...details, message: message || problem }), { generatedMessage: !message });
}

/** @param {Function} assertion @param {Outcome} outcome @param {any} unwanted @param {any} [message] */
function expectNoError(assertion, outcome, unwanted, message) {
  if (!outcome) return;
  if (typeof unwanted === "string") return expectNoError(assertion, outcome, undefined, unwanted);
  if (unwanted && typeof unwanted !== "function" && !isRegExp(unwanted))
    throw typeError("expected", ["Function", "RegExp"], unwanted);
  if (unwanted && mismatch(outcome.error, unwanted) !== undefined) throw outcome.error;
  const heading = `Got unwanted ${nounOf(assertion)}${message ? `: ${message}` : "."}`;
  throw new AssertionError({
    message: `${heading}\nActual message: "${outcome.error?.message}"`,
    actual: outcome.error,
    expected: unwanted,
    operator: assertion.name,
    stackStartFn: assertion,
  });
}

module.exports = { attempt, attemptAsync, expectError, expectNoError };
