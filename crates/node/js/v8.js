// `node:v8`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "v8",
  "Deserializer Serializer DefaultDeserializer DefaultSerializer deserialize getHeapSnapshot getHeapStatistics serialize writeHeapSnapshot",
);
module.exports.startupSnapshot = { isBuildingSnapshot: () => false };
/** V8's flags tune an engine that this is not, and node too ignores those that it does not know. */
module.exports.setFlagsFromString = () => {};
