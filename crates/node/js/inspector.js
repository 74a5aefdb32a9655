// `node:inspector`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "inspector",
  "Session close open waitForDebugger",
);
/** No debugger is attached. @returns {undefined} */
module.exports.url = () => undefined;
