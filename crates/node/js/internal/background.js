// Stands in for node's pool of threads, for work that only computes.

const { defer } = require("internal/loop");

/**
 * Does `work` in a later turn of the event loop, and gives its error or result to `callback`.
 * @param {() => unknown} work @param {Function} callback
 */
function runLater(work, callback) {
  defer(() => {
    let result;
    try {
      result = work();
    } catch (error) {
      callback(error);
      return;
    }
    callback(null, result);
  });
}

module.exports = { runLater };
