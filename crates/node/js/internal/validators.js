// Checks of arguments. Each takes the value and its name, and throws node's error for a bad one.

/** @param {string} name @param {string | string[]} expected @param {unknown} value */
function typeError(name, expected, value) {
  return new (require("internal/errors").codes.ERR_INVALID_ARG_TYPE)(name, expected, value);
}

/** @param {string} name @param {string} range @param {unknown} value */
function rangeError(name, range, value) {
  return new (require("internal/errors").codes.ERR_OUT_OF_RANGE)(name, range, value);
}

/** @param {string} name @param {unknown} value @param {string} [reason] */
function valueError(name, value, reason) {
  return new (require("internal/errors").codes.ERR_INVALID_ARG_VALUE)(name, value, reason);
}

/** @param {unknown} value @param {string} name */
function validateString(value, name) {
  if (typeof value !== "string") throw typeError(name, "string", value);
}

/** @param {unknown} value @param {string} name */
function validateBoolean(value, name) {
  if (typeof value !== "boolean") throw typeError(name, "boolean", value);
}

/** @param {unknown} value @param {string} name */
function validateFunction(value, name) {
  if (typeof value !== "function") throw typeError(name, "Function", value);
}

/** Refuses `null`, arrays and functions too. @param {unknown} value @param {string} name */
function validateObject(value, name) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw typeError(name, "Object", value);
}

/** @param {unknown} value @param {string} name */
function validateArray(value, name) {
  if (!Array.isArray(value)) throw typeError(name, "Array", value);
}

/** Takes any view of bytes. @param {unknown} value @param {string} [name] */
function validateBuffer(value, name = "buffer") {
  if (!ArrayBuffer.isView(value)) throw typeError(name, ["Buffer", "TypedArray", "DataView"], value);
}

/** @param {unknown} value @param {string} name @param {number} [min] @param {number} [max] */
function validateNumber(value, name, min, max) {
  if (typeof value !== "number") throw typeError(name, "number", value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw rangeError(name, bounds.filter(Boolean).join(" && "), value);
}

/** @param {unknown} value @param {string} name @param {number} [min] @param {number} [max] */
function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== "number") throw typeError(name, "number", value);
  if (!Number.isInteger(value)) throw rangeError(name, "an integer", value);
  if (value < min || value > max) throw rangeError(name, `>= ${min} && <= ${max}`, value);
}

/** @param {unknown} value @param {string} name @param {number} [min] @param {number} [max] */
function validateInt32(value, name, min = -(2 ** 31), max = 2 ** 31 - 1) {
  validateInteger(value, name, min, max);
}

/** @param {unknown} value @param {string} name @param {boolean} [isPositive] */
function validateUint32(value, name, isPositive = false) {
  validateInteger(value, name, isPositive ? 1 : 0, 2 ** 32 - 1);
}

/** @param {unknown} value @param {string} name @param {unknown[]} choices */
function validateOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === "string" ? `'${choice}'` : String(choice)));
  throw valueError(name, value, `must be one of: ${shown.join(", ")}`);
}

/** Takes `undefined` too. @param {unknown} value @param {string} name */
function validateAbortSignal(value, name) {
  if (value === undefined) return;
  if (typeof value !== "object" || value === null || !("aborted" in value)) throw typeError(name, "AbortSignal", value);
}

module.exports = {
  typeError,
  rangeError,
  valueError,
  validateString,
  validateBoolean,
  validateFunction,
  validateObject,
  validateArray,
  validateBuffer,
  validateNumber,
  validateInteger,
  validateInt32,
  validateUint32,
  validateOneOf,
  validateAbortSignal,
};
