// `node:cluster`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "cluster",
  "Worker disconnect fork setupMaster setupPrimary",
);
Object.assign(module.exports, { isPrimary: true, isMaster: true, isWorker: false, workers: {} });
