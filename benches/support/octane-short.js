// Cuts each part of Octane to one second or one iteration, with no warm-up. Such scores include compile time.
BenchmarkSuite.config.doWarmup = false;
BenchmarkSuite.config.doDeterministic = false;
for (const suite of BenchmarkSuite.suites) {
  for (const benchmark of suite.benchmarks) benchmark.minIterations = 1;
}
