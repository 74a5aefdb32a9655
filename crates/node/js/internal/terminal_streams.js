// The streams of `node:tty`.

const getColorDepth = require("internal/color_depth");
const { checkCall, hasFailed } = require("internal/outcome");
const OutputStream = require("internal/output_stream");
const Pipe = require("internal/pipe");
const process = require("process");

const tty = binding("tty");

/** @typedef {Record<string, string | undefined>} Environment */

class ReadStream extends Pipe {
  isRaw = false;
  isTTY = true;

  /** @param {number} fd */
  constructor(fd) {
    super(fd, { readable: true, writable: false });
  }

  /** @param {unknown} mode */
  setRawMode(mode) {
    checkCall(tty.setRawMode(this.fd, Boolean(mode)), "setRawMode");
    this.isRaw = Boolean(mode);
    return this;
  }
}

class WriteStream extends OutputStream {
  isTTY = true;
  /** @type {number | undefined} */
  columns;
  /** @type {number | undefined} */
  rows;

  /** @param {number} fd */
  constructor(fd) {
    super(fd);
    this._refreshSize();
  }

  _refreshSize() {
    const size = tty.size(this.fd);
    if (hasFailed(size) || (size[0] === this.columns && size[1] === this.rows)) return;
    [this.columns, this.rows] = size;
    this.emit("resize");
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  /** @param {Environment} [env] */
  getColorDepth(env = process.env) {
    return getColorDepth(env);
  }

  /** @param {number | Environment} [count] @param {Environment} [env] */
  hasColors(count = 16, env = process.env) {
    return typeof count === "object" ? 2 ** getColorDepth(count) >= 16 : 2 ** getColorDepth(env) >= count;
  }

  /** @param {number} x @param {number} [y] @param {() => void} [callback] */
  cursorTo(x, y, callback) {
    return require("readline").cursorTo(this, x, y, callback);
  }

  /** @param {number} dx @param {number} dy @param {() => void} [callback] */
  moveCursor(dx, dy, callback) {
    return require("readline").moveCursor(this, dx, dy, callback);
  }

  /** @param {-1 | 0 | 1} direction @param {() => void} [callback] */
  clearLine(direction, callback) {
    return require("readline").clearLine(this, direction, callback);
  }

  /** @param {() => void} [callback] */
  clearScreenDown(callback) {
    return require("readline").clearScreenDown(this, callback);
  }
}

module.exports = { ReadStream, WriteStream };
