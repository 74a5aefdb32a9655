// `node:perf_hooks`: the web's `performance` and its classes.

const { defineLazy, unsupported } = require("internal/util");

module.exports = { constants: Object.freeze({}) };

const CLASSES = ["Performance", "PerformanceEntry", "PerformanceMark", "PerformanceMeasure", "PerformanceObserver"];
for (const name of ["performance", ...CLASSES, "PerformanceObserverEntryList"]) {
  defineLazy(module.exports, name, () => globalThis[name] ?? unsupported(`perf_hooks.${name}`));
}
for (const name of ["createHistogram", "monitorEventLoopDelay"])
  module.exports[name] = unsupported(`perf_hooks.${name}`);
