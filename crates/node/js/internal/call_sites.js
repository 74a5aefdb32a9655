// The running stack, as call sites.

/**
 * The frames below the innermost call of `callee`, whatever a program has done to the settings of `Error`.
 * @param {Function} callee @param {number} count
 * @returns {any[]}
 */
module.exports = function callSites(callee, count) {
  const errors = /** @type {any} */ (Error);
  const { prepareStackTrace, stackTraceLimit } = errors;
  const holder = { stack: [] };
  try {
    errors.stackTraceLimit = count;
    errors.prepareStackTrace = (/** @type {unknown} */ _, /** @type {any[]} */ sites) => sites;
    errors.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Object.assign(errors, { prepareStackTrace, stackTraceLimit });
  }
};
