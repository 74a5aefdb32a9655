// The class `Console`: a console that writes to streams of one's choice.

const { defineError } = require("internal/errors");
const { withDefaults } = require("internal/util/inspect");
const { validateInteger, validateObject, validateOneOf } = require("internal/validators");

const NotWritable = defineError(
  "ERR_CONSOLE_WRITABLE_STREAM",
  TypeError,
  "Console expects a writable stream instance for %s",
);

const METHODS =
  `log info debug dirxml error warn trace assert dir table group groupCollapsed groupEnd count countReset time
  timeLog timeEnd`.split(/\s+/);
const kEngineConsole = Symbol("engineConsole");

function ignore() {}

/** @param {any} stream @param {string} text */
function writeIgnoringErrors(stream, text) {
  stream.once("error", ignore);
  try {
    stream.write(text, (/** @type {unknown} */ error) => error && stream.once("error", ignore));
  } catch (error) {
    // Running out of stack is no fault of the stream's.
    if (error instanceof RangeError) throw error;
  } finally {
    stream.removeListener("error", ignore);
  }
}

/** Takes an object of options, or `stdout`, `stderr` and `ignoreErrors` one by one. @type {any} */
const Console = /** @this {any} */ function Console(/** @type {any[]} */ ...values) {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this ?? {})) return new Console(...values);
  const isPositional = !values[0] || typeof values[0].write === "function";
  const options = isPositional ? { stdout: values[0], stderr: values[1], ignoreErrors: values[2] } : values[0];
  const {
    stdout,
    stderr = stdout,
    ignoreErrors = true,
    colorMode = "auto",
    inspectOptions = {},
    groupIndentation = 2,
  } = options;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write !== "function") throw new NotWritable(name);
    Object.defineProperty(this, `_${name}`, { value: stream, writable: true, configurable: true });
  }
  validateOneOf(colorMode, "colorMode", ["auto", true, false]);
  validateObject(inspectOptions, "options.inspectOptions");
  validateInteger(groupIndentation, "groupIndentation", 0, 1000);

  /** @param {boolean} isError */
  const streamFor = (isError) => (isError ? this._stderr : this._stdout);
  const engineConsole = binding("inspect").newConsole(
    (/** @type {string} */ text, /** @type {boolean} */ isError) => {
      const stream = streamFor(isError);
      if (ignoreErrors && typeof stream.once === "function") writeIgnoringErrors(stream, text);
      else stream.write(text);
    },
    (/** @type {boolean} */ isError) => {
      const colors =
        colorMode === "auto" ? require("internal/util/terminal").showsColors(streamFor(isError)) : colorMode;
      return withDefaults({ colors, ...inspectOptions, groupIndentation });
    },
  );
  Object.defineProperty(this, kEngineConsole, { value: engineConsole });
  // The methods work when taken off the console, those of a subclass too.
  for (const name of [...METHODS, "clear"])
    this[name] = Object.defineProperty(this[name].bind(this), "name", { value: name });
};

for (const name of METHODS) {
  Console.prototype[name] = function (/** @type {unknown[]} */ ...values) {
    (this[kEngineConsole] ?? require("console"))[name](...values);
  };
}

/** @param {any} stream */
function clearScreen(stream) {
  if (stream.isTTY && require("process").env.TERM !== "dumb") stream.write("\x1b[1;1H\x1b[0J");
}

Console.prototype.clear = function clear() {
  clearScreen(this._stdout);
};

Object.defineProperty(Console, Symbol.hasInstance, {
  value(/** @type {unknown} */ value) {
    return (
      Function.prototype[Symbol.hasInstance].call(this, value) || (this === Console && value === require("console"))
    );
  },
});

module.exports = { Console, clearScreen };
