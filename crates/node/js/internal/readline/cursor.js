// The control sequences that move a terminal's cursor and clear its screen.

const { nextTick } = require("internal/loop");
const { validateFunction, valueError } = require("internal/validators");

/** By function of `node:readline`, the text that it writes. */
const sequences = {
  /** @param {number} x @param {number} [y] */
  cursorTo: (x, y) => (typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  /** @param {number} dx @param {number} dy */
  moveCursor: (dx, dy) =>
    (dx ? `\x1b[${Math.abs(dx)}${dx < 0 ? "D" : "C"}` : "") + (dy ? `\x1b[${Math.abs(dy)}${dy < 0 ? "A" : "B"}` : ""),
  /** @param {number} direction */
  clearLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => "\x1b[0J",
};

/** @param {any} stream @param {string} text @param {(error?: any) => void} [callback] @returns {boolean} */
function send(stream, text, callback) {
  if (callback !== undefined) validateFunction(callback, "callback");
  if (stream && text !== "") return stream.write(text, callback);
  if (callback) nextTick(callback, null);
  return true;
}

/**
 * @param {any} stream @param {number} x @param {any} [y] @param {(error?: any) => void} [callback] @returns {boolean}
 */
function cursorTo(stream, x, y, callback) {
  if (typeof y === "function") return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x) || Number.isNaN(y)) throw valueError(Number.isNaN(x) ? "x" : "y", NaN);
  if (stream && typeof x !== "number" && typeof y === "number") {
    const message = "Cannot set cursor row without setting its column";
    throw new (require("internal/errors").defineError("ERR_INVALID_CURSOR_POS", TypeError, message))();
  }
  return send(stream, typeof x === "number" ? sequences.cursorTo(x, y) : "", callback);
}

/** @param {any} stream @param {number} dx @param {number} dy @param {(error?: any) => void} [callback] */
function moveCursor(stream, dx, dy, callback) {
  return send(stream, sequences.moveCursor(dx, dy), callback);
}

/** @param {any} stream @param {number} direction @param {(error?: any) => void} [callback] */
function clearLine(stream, direction, callback) {
  return send(stream, sequences.clearLine(direction), callback);
}

/** @param {any} stream @param {(error?: any) => void} [callback] */
function clearScreenDown(stream, callback) {
  return send(stream, sequences.clearScreenDown(), callback);
}

module.exports = { sequences, cursorTo, moveCursor, clearLine, clearScreenDown };
