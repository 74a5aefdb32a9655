// The channel between a parent and a child that it forked. As in node, each message is a line of JSON.

const { nextTick } = require("internal/loop");
const Pipe = require("internal/pipe");
const codes = require("internal/system_codes");

/** Gives `target` its `send` and `disconnect`, and has it emit the messages. @param {any} target @param {number} fd */
function connect(target, fd) {
  /** @type {any} */
  const pipe = new Pipe(fd, { readable: true, writable: true });
  /** Messages wait until something listens. @type {unknown[]} */
  const unheard = [];
  const deliver = () => {
    while (unheard.length > 0 && target.listenerCount("message") > 0) target.emit("message", unheard.shift(), undefined);
  };
  let unfinished = "";
  pipe.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) unheard.push(JSON.parse(line));
    deliver();
  });
  target.on("newListener", (/** @type {unknown} */ name) => name === "message" && nextTick(deliver));
  // A failure to write reaches the sender, and closes the channel.
  pipe.on("error", () => {});
  pipe.on("close", () => {
    target.connected = false;
    target.emit("disconnect");
  });

  target.connected = true;
  target.channel = { ref: () => void pipe.ref(), unref: () => void pipe.unref() };
  target.send = (/** @type {unknown} */ message, /** @type {any[]} */ ...rest) => {
    if (message === undefined) throw new codes.ERR_MISSING_ARGS("message");
    if (rest[0] && typeof rest[0] === "object") throw new codes.ERR_FEATURE_UNAVAILABLE_ON_PLATFORM("handles to send");
    const report = rest.find((value) => typeof value === "function") ?? ((/** @type {Error} */ error) => error && target.emit("error", error));
    if (target.connected) return pipe.write(`${JSON.stringify(message)}\n`, (/** @type {Error} */ error) => report(error ?? null));
    nextTick(report, new codes.ERR_IPC_CHANNEL_CLOSED());
    return false;
  };
  target.disconnect = () => {
    if (!target.connected) return void target.emit("error", new codes.ERR_IPC_DISCONNECTED());
    target.connected = false;
    pipe.end(() => pipe.destroy());
  };
  return pipe;
}

/** The child's side keeps it running only while it listens. @param {any} process @param {number} fd */
function connectToParent(process, fd) {
  if (binding("child_process").adoptChannel(fd) !== undefined) return;
  const pipe = connect(process, fd).unref();
  const isAboutChannel = (/** @type {unknown} */ name) => name === "message" || name === "disconnect";
  process.on("newListener", (/** @type {unknown} */ name) => isAboutChannel(name) && pipe.ref());
  process.on("removeListener", (/** @type {unknown} */ name) => {
    if (isAboutChannel(name) && process.listenerCount("message") + process.listenerCount("disconnect") === 0) pipe.unref();
  });
}

module.exports = { connect, connectToParent };
