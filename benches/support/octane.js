// Runs the Octane programs that have been loaded. A failed check ends the process with its error.
BenchmarkSuite.RunSuites({
  NotifyResult(name, score) {
    print(`${name}: ${score}`);
  },
  NotifyError(name, error) {
    throw error;
  },
});
