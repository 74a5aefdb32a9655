// `node:worker_threads`, which loads but cannot be used.

module.exports = require("internal/absent")(
  "worker_threads",
  "BroadcastChannel Worker moveMessagePortToContext receiveMessageOnPort setEnvironmentData",
);
Object.assign(module.exports, {
  isMainThread: true,
  parentPort: null,
  workerData: null,
  threadId: 0,
  resourceLimits: {},
  SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
  MessageChannel,
  MessagePort,
  /** @returns {undefined} */
  getEnvironmentData: () => undefined,
});
