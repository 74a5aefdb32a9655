// `node:trace_events`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "trace_events",
  "createTracing getEnabledCategories",
);
