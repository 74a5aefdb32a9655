// `util.inspect` and `util.format`, on the engine's own inspector.

const { customInspect } = require("internal/util");
const { validateObject } = require("internal/validators");

const native = binding("inspect");

const defaults = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/** The inspector hands `inspect` on to objects that show themselves. @param {object} [options] */
const withDefaults = (options) => ({ ...defaults, ...options, inspect });

/**
 * @param {unknown} value @param {any} [options] In the old form, `showHidden`, which `depth` and `colors` follow.
 * @param {number | null} [depth] @param {boolean} [colors]
 * @returns {string}
 */
function inspect(value, options, depth, colors) {
  const settings = withDefaults(typeof options === "boolean" ? { showHidden: options } : options);
  if (depth !== undefined && options?.depth === undefined) settings.depth = depth;
  if (colors !== undefined && options?.colors === undefined) settings.colors = colors;
  return native.inspect(value, settings);
}

/** @param {object} options @param {unknown[]} values @returns {string} */
function formatAll(options, values) {
  if (values.length === 1 && typeof values[0] === "string") return values[0];
  return native.format(withDefaults(options), ...values);
}

/** @param {unknown[]} values */
function format(...values) {
  return formatAll(undefined, values);
}

/** @param {object} options @param {unknown[]} values */
function formatWithOptions(options, ...values) {
  validateObject(options, "inspectOptions");
  return formatAll(options, values);
}

inspect.custom = customInspect;
Object.defineProperty(inspect, "defaultOptions", {
  get: () => defaults,
  set(options) {
    validateObject(options, "options");
    Object.assign(defaults, options);
  },
});
for (const name of ["colors", "styles"]) {
  require("internal/util").defineLazy(inspect, name, () => require("internal/util/terminal")[name]);
}

module.exports = { inspect, format, formatWithOptions, formatAll, withDefaults };
