// `process.env`: a copy of the environment, which children inherit, and whose values are always strings.

/** Tells a minijs that a shell starts to behave as `minijs run`. */
const AS_NODE = "MINIJS_AS_NODE";
/** The descriptor of the channel to the parent, after `fork`. */
const CHANNEL = "NODE_CHANNEL_FD";

/** @type {Record<string, string | undefined>} */
const variables = {};
/** @type {string[]} */
const namesAndValues = binding("os").environment();
for (let index = 0; index < namesAndValues.length; index += 2) {
  variables[namesAndValues[index]] = namesAndValues[index + 1];
}

// These two are meant for this process alone.
const channel = variables[CHANNEL];
delete variables[CHANNEL];
delete variables[AS_NODE];

const env = new Proxy(variables, {
  set: (target, name, value) => Reflect.set(target, `${/** @type {string} */ (name)}`, `${value}`),
  defineProperty: (target, name, descriptor) => Reflect.set(target, name, `${descriptor.value}`),
});

/** Adds the variables of a `.env` file that are not set yet. @param {string | URL} [path] */
function loadEnvFile(path = ".env") {
  const parsed = require("util").parseEnv(require("fs").readFileSync(path, "utf8"));
  for (const [name, value] of Object.entries(parsed)) env[name] ??= value;
}

module.exports = { env, channel, loadEnvFile, AS_NODE, CHANNEL };
