// Checks the results of system calls. The errors' tables are loaded only when one fails.

/** @param {unknown} result @returns {result is number} */
function hasFailed(result) {
  return typeof result === "number" && result < 0;
}

/** @param {unknown} result @param {string} code Such as "ENOENT". */
function failedWith(result, code) {
  return hasFailed(result) && result === -require("internal/system_error").numbers[code];
}

/**
 * Gives the result of a call on files, or throws its error.
 * @param {any} result @param {string} syscall @param {unknown} [path] @param {unknown} [dest]
 */
function checkFile(result, syscall, path, dest) {
  if (hasFailed(result)) throw require("internal/system_error").fileError(result, syscall, path, dest);
  return result;
}

/** Gives the result of any other call, or throws its error. @param {any} result @param {string} syscall */
function checkCall(result, syscall) {
  if (hasFailed(result)) throw require("internal/system_error").callError(result, syscall);
  return result;
}

module.exports = { hasFailed, failedWith, checkFile, checkCall };
