// `node:http2`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "http2",
  "Http2ServerRequest Http2ServerResponse connect createSecureServer createServer getDefaultSettings",
);
module.exports.constants = {};
