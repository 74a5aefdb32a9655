// `node:dgram`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "dgram",
  "Socket createSocket",
);
