// `node:domain`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "domain",
  "Domain create createDomain",
);
