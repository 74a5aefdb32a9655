// Writing to standard output and standard error, without the cost of loading streams until a program asks for one.

const { failedWith, checkCall } = require("internal/outcome");

const { writeAll } = binding("fs");

/** The standard streams that have been made, by descriptor. @type {any[]} */
const streams = [];

/** Writes before it returns, so that nothing is lost at exit. @param {number} fd @param {string | ArrayBufferView} data */
function writeNow(fd, data) {
  const result = writeAll(fd, data);
  // When the reader has gone, as after `| head`, the run ends quietly unless the program listens for that.
  if (fd === 1 && failedWith(result, "EPIPE") && !streams[1]?.listeners("error").some(isOwnListener)) {
    require("process").exit();
  }
  checkCall(result, "write");
}

/** `pipe` adds a listener of this name, which only passes the error on. @param {Function} listener */
const isOwnListener = (listener) => !/^on_?error$/i.test(listener.name);

/** Writes through the stream if there is one, since programs replace its `write`. @param {1 | 2} fd @param {string} text */
function write(fd, text) {
  if (streams[fd] !== undefined) streams[fd].write(text);
  else if (fd === 1) writeNow(fd, text);
  else writeAll(fd, text);
}

/** @param {1 | 2} fd */
function hasColors(fd) {
  const { env } = require("internal/process/environment");
  if (env.FORCE_COLOR === undefined && !binding("tty").isatty(fd)) return false;
  return require("internal/color_depth")(env) > 2;
}

/** `process.stdin`, `process.stdout` or `process.stderr`. @param {0 | 1 | 2} fd */
function stream(fd) {
  return (streams[fd] ??= require("internal/process/streams").create(fd));
}

module.exports = { write, writeNow, hasColors, stream };
