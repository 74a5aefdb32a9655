// `node:repl`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "repl",
  "REPLServer Recoverable start",
);
