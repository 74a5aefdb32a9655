// Makes the modules that minijs does not have. They load, so that a package that only imports one works.

const { unsupported } = require("internal/util");

/**
 * An object whose functions and classes throw when they are used.
 * @param {string} module @param {string} names Divided by spaces. @returns {Record<string, any>}
 */
module.exports = function absent(module, names) {
  return Object.fromEntries(names.split(" ").map((name) => [name, unsupported(`node:${module}, so ${name} cannot be used`)]));
};
