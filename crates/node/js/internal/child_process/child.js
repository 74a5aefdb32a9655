// `ChildProcess`: a child that runs beside the event loop.

const EventEmitter = require("events");
const { spawnError } = require("internal/child_process/errors");
const { holders, nextTick, defer } = require("internal/loop");
const { failedWith, hasFailed } = require("internal/outcome");
const Pipe = require("internal/pipe");
const signals = require("internal/signals");
const { callError } = require("internal/system_error");

const children = binding("child_process");

/** As in node, these failures to start are events, and the others are thrown. */
const EXPECTED_FAILURES = ["EACCES", "EAGAIN", "EMFILE", "ENFILE", "ENOENT"];

/** @type {Set<ChildProcess>} */
const running = new Set();

/** Signals merge, so one may stand for several children. */
function reapAll() {
  for (const child of running) {
    const ending = children.reap(child.pid, false);
    if (ending === undefined) continue;
    running.delete(child);
    defer(() => child._end(ending[0] ?? null, signals.nameOf(ending[1]) ?? null));
  }
}

/** The streams of a child that did not start are there, but empty. @param {number} index */
function emptyStream(index) {
  const { PassThrough } = require("stream");
  return index === 0 ? new PassThrough().resume() : new PassThrough().end();
}

class ChildProcess extends EventEmitter {
  connected = false;
  killed = false;
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  /** @type {number | undefined} */
  pid;
  /** @type {any[]} */
  stdio = [];
  /** @type {any} */
  stdin = null;
  /** @type {any} */
  stdout = null;
  /** @type {any} */
  stderr = null;
  /** How many of the process and its outputs have yet to end. */
  #openParts = 1;

  /** @param {import("internal/child_process/plan").Plan} plan */
  _start(plan) {
    this.spawnfile = plan.file;
    this.spawnargs = plan.args;
    signals.listen("SIGCHLD", reapAll);
    const started = children.spawn(plan);
    if (hasFailed(started)) {
      if (!EXPECTED_FAILURES.some((code) => failedWith(started, code))) throw callError(started, "spawn");
      this.stdio = plan.connections.map((connection, index) => (connection === "pipe" ? emptyStream(index) : null));
      nextTick(() => this._end(started, null, spawnError(started, "spawn", plan)));
    } else {
      const [pid, ...pipes] = /** @type {number[]} */ (started);
      this.pid = pid;
      this.stdio = pipes.map((fd, index) => {
        if (fd === undefined || index === plan.channel) return null;
        return new Pipe(fd, { readable: index > 0, writable: index === 0 || index > 2 });
      });
      if (plan.channel >= 0) {
        this.#awaitClosing(require("internal/child_process/channel").connect(this, pipes[plan.channel]));
      }
      running.add(this);
      holders.add(this);
      nextTick(() => this.emit("spawn"));
    }
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    for (const output of this.stdio.slice(1)) if (output) this.#awaitClosing(output);
  }

  /** @param {any} stream */
  #awaitClosing(stream) {
    this.#openParts++;
    stream.once("close", () => this.#closePart());
  }

  #closePart() {
    if (--this.#openParts === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  /** @param {number | null} status @param {string | null} signal @param {Error} [error] */
  _end(status, signal, error) {
    holders.delete(this);
    this.exitCode = status;
    this.signalCode = signal;
    this.stdin?.destroy();
    if (error) this.emit("error", error);
    else this.emit("exit", status, signal);
    // What nobody reads is let go, so that the streams close.
    nextTick(() => this.stdio.slice(1).forEach((output) => output?.readableFlowing === null && output.resume()));
    this.#closePart();
  }

  /** @param {string | number} [signal] */
  kill(signal = "SIGTERM") {
    const number = signals.numberOf(signal);
    // Once a child has been reaped, its number may be another process's.
    if (!running.has(this)) return false;
    const result = binding("os").kill(this.pid, number);
    if (hasFailed(result)) this.emit("error", callError(result, "kill"));
    else this.killed = true;
    return !hasFailed(result);
  }

  ref() {
    if (running.has(this)) holders.add(this);
  }

  unref() {
    holders.delete(this);
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }
}

module.exports = ChildProcess;
