// `node:wasi`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "wasi",
  "WASI",
);
