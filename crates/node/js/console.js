// `node:console`, which is also the global `console` of a program that runs by node's rules.

const stdio = require("internal/stdio");
const { defineLazy } = require("internal/util");
const { withDefaults } = require("internal/util/inspect");

/** @type {any} */
const console = binding("inspect").newConsole(
  (/** @type {string} */ text, /** @type {boolean} */ isError) => {
    // Test runners put streams of their own in these two properties.
    const replacement = redirected[Number(isError)];
    if (replacement) replacement.write(text);
    else stdio.write(isError ? 2 : 1, text);
  },
  (/** @type {boolean} */ isError) => withDefaults({ colors: stdio.hasColors(isError ? 2 : 1) }),
);

/** @type {any[]} */
const redirected = [];
["_stdout", "_stderr"].forEach((name, index) => {
  Object.defineProperty(console, name, {
    configurable: true,
    get: () => redirected[index] ?? stdio.stream(index === 0 ? 1 : 2),
    set(stream) {
      redirected[index] = stream;
    },
  });
});

console.clear = () => require("internal/console").clearScreen(console._stdout);
// These speak to an attached debugger. With none, they do nothing in node either.
for (const name of ["profile", "profileEnd", "timeStamp"]) console[name] = () => {};
defineLazy(console, "Console", () => require("internal/console").Console);

module.exports = console;
