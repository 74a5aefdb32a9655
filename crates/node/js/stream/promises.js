// `node:stream/promises`.

const { validateBoolean } = require("internal/validators");

/** @param {any[]} stages The stages, and then perhaps options. @returns {Promise<unknown>} */
function pipeline(...stages) {
  const { isIterable, isStream } = require("internal/stream/status");
  const last = stages.at(-1);
  const options =
    typeof last === "object" && !isStream(last) && !isIterable(last) && !last?.getWriter && !last?.writable
      ? stages.pop()
      : undefined;
  return new Promise((resolve, reject) => {
    /** @param {unknown} error @param {unknown} value */
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    require("internal/stream/pipeline").startPipeline(stages, settle, options);
  });
}

/** @param {any} stream @param {any} [options] @returns {Promise<void>} */
function finished(stream, options) {
  if (options?.cleanup !== undefined) validateBoolean(options.cleanup, "cleanup");
  return new Promise((resolve, reject) => {
    const cleanup = require("internal/stream/finished")(stream, options, (/** @type {unknown} */ error) => {
      if (options?.cleanup) cleanup();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { pipeline, finished };
