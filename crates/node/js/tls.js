// `node:tls`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "tls",
  "SecureContext Server TLSSocket checkServerIdentity connect createSecureContext createServer getCiphers",
);
