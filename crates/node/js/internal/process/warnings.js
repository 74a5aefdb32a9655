// `process.emitWarning`.

const { codes } = require("internal/errors");
const { nextTick } = require("internal/loop");
const stdio = require("internal/stdio");
const process = require("process");

/** @typedef {Error & { code?: string, detail?: string }} Warning */

/** @param {string | Warning} warning @param {any} [type] A name, or the options. @param {any} [code] */
function emitWarning(warning, type, code) {
  const options = typeof type === "object" && type !== null ? type : { type, code };
  if (typeof warning === "string") {
    warning = new Error(warning);
    warning.name = typeof options.type === "string" ? options.type : "Warning";
    if (typeof options.code === "string") warning.code = options.code;
    if (typeof options.detail === "string") warning.detail = options.detail;
    /** @type {any} */ (Error).captureStackTrace(warning, process.emitWarning);
  } else if (!(warning instanceof Error)) {
    throw new codes.ERR_INVALID_ARG_TYPE("warning", ["Error", "string"], warning);
  }
  const isDeprecation = warning.name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw warning;
    process.emit("warning", warning);
  });
}

/** The listener that every process starts with. @param {Warning} warning */
function printWarning(warning) {
  if (!(warning instanceof Error)) return;
  const code = warning.code ? `[${warning.code}] ` : "";
  const detail = typeof warning.detail === "string" ? `\n${warning.detail}` : "";
  stdio.write(2, `(minijs:${process.pid}) ${code}${warning.name}: ${warning.message}${detail}\n`);
}

module.exports = { emitWarning, printWarning };
