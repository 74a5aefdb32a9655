// The errors of starting a child, and of its failing.

const { callError } = require("internal/system_error");

/** @param {number} errno @param {string} operation @param {import("internal/child_process/plan").Plan} plan */
exports.spawnError = function (errno, operation, plan) {
  return Object.assign(callError(errno, `${operation} ${plan.file}`), { path: plan.file, spawnargs: plan.args.slice(1) });
};
