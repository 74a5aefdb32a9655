// `node:util`. What is large or seldom used is loaded at its first call.

const {
  customPromisify,
  customPromisifyArgs,
  defineLazy,
  deprecate,
  forwardLazily,
  unsupported,
} = require("internal/util");
const { format, formatAll, formatWithOptions, inspect } = require("internal/util/inspect");
const { typeError, validateFunction } = require("internal/validators");

/** @param {Function} original @returns {any} */
function promisify(original) {
  validateFunction(original, "original");
  const custom = original[customPromisify];
  if (custom) {
    validateFunction(custom, "util.promisify.custom");
    return Object.defineProperty(custom, customPromisify, { value: custom, configurable: true });
  }
  /** @type {string[] | undefined} */
  const names = original[customPromisifyArgs];
  function promisified(/** @type {unknown[]} */ ...values) {
    return new Promise((resolve, reject) => {
      original.call(this, ...values, (/** @type {unknown} */ error, /** @type {unknown[]} */ ...results) => {
        if (error) reject(error);
        else if (names && results.length > 1)
          resolve(Object.fromEntries(names.map((name, index) => [name, results[index]])));
        else resolve(results[0]);
      });
    });
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  Object.defineProperty(promisified, customPromisify, { value: promisified, configurable: true });
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = customPromisify;

/** @param {Function} constructor @param {Function} parent */
function inherits(constructor, parent) {
  if (constructor === undefined || constructor === null) throw typeError("ctor", "Function", constructor);
  if (parent === undefined || parent === null) throw typeError("superCtor", "Function", parent);
  if (parent.prototype === undefined) throw typeError("superCtor.prototype", "Object", undefined);
  Object.defineProperty(constructor, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

/**
 * A logger that is silent unless `NODE_DEBUG` names its section.
 * @param {string} section @param {Function} [onFirstUse]
 */
function debuglog(section, onFirstUse) {
  const process = require("process");
  const title = section.toUpperCase();
  const wanted = process.env.NODE_DEBUG?.replace(/[^\w*,]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll(",", "|");
  const enabled = Boolean(wanted) && new RegExp(`^(?:${wanted})$`, "i").test(title);
  let callback = onFirstUse;
  function log(/** @type {unknown[]} */ ...values) {
    if (typeof callback === "function") {
      const notify = callback;
      callback = undefined;
      notify(log);
    }
    if (enabled) require("internal/stdio").write(2, `${title} ${process.pid}: ${formatAll(undefined, values)}\n`);
  }
  log.enabled = enabled;
  return log;
}

const util = {
  _extend: (/** @type {object} */ target, /** @type {unknown} */ source) =>
    Object.assign(target, typeof source === "object" && source),
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  inspect,
  isArray: Array.isArray,
  promisify,
  toUSVString: (/** @type {unknown} */ value) => `${value}`.toWellFormed(),
  MIMEType: unsupported("util.MIMEType"),
  MIMEParams: unsupported("util.MIMEParams"),
};

// Node 23 dropped these, but old packages still call them.
Object.assign(util, {
  isBuffer: (/** @type {unknown} */ value) => require("buffer").Buffer.isBuffer(value),
  isDate: (/** @type {unknown} */ value) => require("util/types").isDate(value),
  isRegExp: (/** @type {unknown} */ value) => require("util/types").isRegExp(value),
  isError: (/** @type {unknown} */ value) => value instanceof Error || require("util/types").isNativeError(value),
  isNull: (/** @type {unknown} */ value) => value === null,
  isNullOrUndefined: (/** @type {unknown} */ value) => value === null || value === undefined,
  isObject: (/** @type {unknown} */ value) => typeof value === "object" && value !== null,
  isPrimitive: (/** @type {unknown} */ value) => Object(value) !== value,
});
for (const name of ["Boolean", "Function", "Number", "String", "Symbol", "Undefined"]) {
  const type = name.toLowerCase();
  util[`is${name}`] = (/** @type {unknown} */ value) => typeof value === type;
}

const EXTRAS = [
  "callbackify",
  "getSystemErrorMap",
  "getSystemErrorName",
  "getSystemErrorMessage",
  "aborted",
  "parseEnv",
  "getCallSites",
];
forwardLazily(util, EXTRAS, () => require("internal/util/extras"));
forwardLazily(util, ["styleText", "stripVTControlCharacters"], () => require("internal/util/terminal"));
forwardLazily(util, ["isDeepStrictEqual"], () => require("internal/util/compare"));
forwardLazily(util, ["parseArgs"], () => require("internal/util/parse_args"));
forwardLazily(util, ["diff"], () => require("internal/util/diff"));
defineLazy(util, "types", () => require("util/types"));
for (const name of ["TextEncoder", "TextDecoder"]) defineLazy(util, name, () => globalThis[name]);

module.exports = util;
