// Makes the standard streams.

const { nextTick } = require("internal/loop");

const { isatty } = binding("tty");

function createInput() {
  const Pipe = require("internal/pipe");
  const input = isatty(0) ? new (require("internal/terminal_streams").ReadStream)(0) : new Pipe(0, { readable: true, writable: false });
  input.on("pause", () => nextTick(() => input.readableFlowing || input._stopReading()));
  return input;
}

/** @param {1 | 2} fd */
function createOutput(fd) {
  if (!isatty(fd)) return new (require("internal/output_stream"))(fd);
  const output = new (require("internal/terminal_streams").WriteStream)(fd);
  require("internal/signals").listen("SIGWINCH", () => output._refreshSize());
  return output;
}

exports.create = (/** @type {0 | 1 | 2} */ fd) => (fd === 0 ? createInput() : createOutput(fd));
