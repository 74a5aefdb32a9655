// `node:inspector/promises`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "inspector/promises",
  "Session close open waitForDebugger",
);
