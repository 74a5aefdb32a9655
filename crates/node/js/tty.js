// `node:tty`. Most programs want only `isatty`, so the streams are loaded when first named.

const { defineLazy } = require("internal/util");

/** @param {unknown} fd */
exports.isatty = function isatty(fd) {
  return fd === (Number(fd) | 0) && binding("tty").isatty(fd);
};

/** @type {typeof import("internal/terminal_streams").ReadStream} */
exports.ReadStream = undefined;
/** @type {typeof import("internal/terminal_streams").WriteStream} */
exports.WriteStream = undefined;
defineLazy(exports, "ReadStream", () => require("internal/terminal_streams").ReadStream);
defineLazy(exports, "WriteStream", () => require("internal/terminal_streams").WriteStream);
