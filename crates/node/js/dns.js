// `node:dns`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "dns",
  "Resolver getServers lookup lookupService resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse setServers",
);
module.exports.promises = require("dns/promises");
