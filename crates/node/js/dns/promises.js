// `node:dns/promises`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "dns/promises",
  "Resolver getServers lookup lookupService resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse setServers",
);
