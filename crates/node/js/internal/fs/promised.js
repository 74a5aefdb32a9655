// Turns the callback form of an operation into a promise.

const callWithCallback = require("internal/fs/callbacks");

/** @param {string} name @param {unknown[]} values @returns {Promise<any>} */
function promised(name, values) {
  return new Promise((resolve, reject) => {
    const settle = (/** @type {unknown} */ error, /** @type {unknown} */ result) => (error ? reject(error) : resolve(result));
    callWithCallback(name, [...values, settle]);
  });
}

module.exports = { promised };
