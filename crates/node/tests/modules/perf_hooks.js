const assert = require("node:assert/strict");
const hooks = require("node:perf_hooks");

assert.equal(hooks.performance, performance);
assert.ok(hooks.performance.mark("here") instanceof hooks.PerformanceMark);
assert.ok(hooks.performance.measure("since", "here").duration >= 0);
