// `node:readline`.

const { clearLine, clearScreenDown, cursorTo, moveCursor } = require("internal/readline/cursor");
const { defineLazy, forwardLazily } = require("internal/util");

/** @type {Record<string, any>} */
const readline = {
  clearLine,
  clearScreenDown,
  cursorTo,
  moveCursor,
  createInterface: (/** @type {unknown[]} */ ...values) =>
    new (require("internal/readline/interface").Interface)(...values),
};
forwardLazily(readline, ["emitKeypressEvents"], () => require("internal/readline/keys"));
defineLazy(readline, "Interface", () => require("internal/readline/interface").Interface);
defineLazy(readline, "promises", () => require("readline/promises"));

module.exports = readline;
