// The functions of `node:util` that few programs call.

const { nextTick } = require("internal/loop");
const { defineError } = require("internal/errors");
const checks = require("internal/validators");

const FalsyRejection = defineError("ERR_FALSY_VALUE_REJECTION", Error, "Promise was rejected with falsy value");

/** @param {Function} original */
function callbackify(original) {
  checks.validateFunction(original, "original");
  function callbackified(/** @type {any[]} */ ...values) {
    const last = values.pop();
    checks.validateFunction(last, "last argument");
    const callback = last.bind(this);
    original.apply(this, values).then(
      (/** @type {unknown} */ value) => nextTick(callback, null, value),
      (/** @type {unknown} */ reason) => nextTick(callback, reason || Object.assign(new FalsyRejection(), { reason })),
    );
  }
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === "number") properties.length.value++;
  if (typeof properties.name?.value === "string") properties.name.value += "Callbackified";
  return Object.defineProperties(callbackified, properties);
}

/** @returns {Map<number, [string, string]>} */
function getSystemErrorMap() {
  return new Map(require("internal/system_error").errors);
}

/** @param {number} errno @returns {[string, string]} */
function systemError(errno) {
  checks.validateNumber(errno, "err");
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw checks.rangeError("err", "a negative integer", errno);
  const unknown = `Unknown system error ${errno}`;
  return require("internal/system_error").errors.get(errno) ?? [unknown, unknown];
}

/** @param {any} signal @param {object} resource @returns {Promise<void>} */
async function aborted(signal, resource) {
  checks.validateAbortSignal(signal ?? null, "signal");
  if (Object(resource) !== resource) throw checks.typeError("resource", "Object", resource);
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
}

/** A name, and a value in one of three kinds of quotes, or else up to a comment. */
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s#=][^=\n]*?)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** Reads the text of a `.env` file. @param {string} content @returns {Record<string, string>} */
function parseEnv(content) {
  checks.validateString(content, "content");
  const matches = [...content.replace(/^\ufeff|\r/g, "").matchAll(ASSIGNMENT)];
  return Object.fromEntries(
    matches.map(([, name, double, single, back, bare]) => [
      name,
      double?.replaceAll("\\n", "\n") ?? single ?? back ?? bare.trim(),
    ]),
  );
}

/** @param {number | object} [count] */
function getCallSites(count = 10) {
  const frameCount = typeof count === "object" ? 10 : count;
  checks.validateInteger(frameCount, "frameCount", 1, 200);
  return require("internal/call_sites")(/** @type {any} */ (require("util")).getCallSites, frameCount).map((site) => ({
    functionName: site.getFunctionName() ?? "",
    scriptName: site.getFileName() ?? "",
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
    column: site.getColumnNumber(),
  }));
}

module.exports = {
  callbackify,
  getSystemErrorMap,
  getSystemErrorName: (/** @type {number} */ errno) => systemError(errno)[0],
  getSystemErrorMessage: (/** @type {number} */ errno) => systemError(errno)[1],
  aborted,
  parseEnv,
  getCallSites,
};
