// `node:readline/promises`.

const { nextTick } = require("internal/loop");
const { sequences } = require("internal/readline/cursor");
const callbacks = require("internal/readline/interface");
const { typeError, validateBoolean, validateInteger } = require("internal/validators");

class Interface extends callbacks.Interface {
  /** @param {string} query @param {{ signal?: any }} [options] */
  question(query, options) {
    return callbacks.promiseAnswer.call(this, query, options);
  }
}

/** Gathers movements of the cursor, to be written together. */
class Readline {
  #stream;
  #commitsAtOnce;
  #pending = "";

  /** @param {any} stream @param {{ autoCommit?: boolean }} [options] */
  constructor(stream, options) {
    if (!require("internal/stream/status").isWritable(stream)) throw typeError("stream", "Writable", stream);
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit ?? false;
    validateBoolean(this.#commitsAtOnce, "options.autoCommit");
  }

  /** @param {string} text */
  #add(text) {
    if (this.#commitsAtOnce) nextTick(() => this.#stream.write(text));
    else this.#pending += text;
    return this;
  }

  /** @param {number} x @param {number} [y] */
  cursorTo(x, y) {
    validateInteger(x, "x");
    validateInteger(y ?? 0, "y");
    return this.#add(sequences.cursorTo(x, y));
  }

  /** @param {number} dx @param {number} dy */
  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    validateInteger(dx, "dx");
    validateInteger(dy, "dy");
    return this.#add(sequences.moveCursor(dx, dy));
  }

  /** @param {number} direction */
  clearLine(direction) {
    validateInteger(direction, "dir", -1, 1);
    return this.#add(sequences.clearLine(direction));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = "";
    return this;
  }
}

/** @param {any[]} values */
const createInterface = (...values) => new /** @type {any} */ (Interface)(...values);

module.exports = { Interface, Readline, createInterface };
