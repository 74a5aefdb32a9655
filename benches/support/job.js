// Times a package's job. It runs just before the job's bundle, so the first figure includes loading that.
{
  const started = performance.now();
  const MIN_ITERATIONS = 8;
  const MIN_MILLISECONDS = 1200;

  // ESLint asks whether a value is a URL. Not every shell has that class.
  globalThis.URL ??= class {};

  /**
   * A short stand-in for a result, to compare between engines.
   * @param {unknown} result
   * @returns {string}
   */
  const digest = (result) => {
    const text = typeof result === "string" ? result : JSON.stringify(result);
    let hash = 0;
    for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
    return `${text.length} ${hash}`;
  };

  /**
   * Prints the job's first and last results, the time to the first, and the mean of the later half of the iterations.
   * @param {() => unknown} job
   */
  globalThis.measure = async (job) => {
    const first = await job();
    const firstTime = performance.now() - started;
    const times = [];
    let last;
    let total = 0;
    while (times.length < MIN_ITERATIONS || total < MIN_MILLISECONDS) {
      const start = performance.now();
      last = await job();
      times.push(performance.now() - start);
      total += times[times.length - 1];
    }
    const steady = times.slice(times.length >> 1);
    print(`results ${digest(first)} ${digest(last)}`);
    print(`first ${firstTime}`);
    print(`steady ${steady.reduce((sum, time) => sum + time) / steady.length}`);
  };
}
