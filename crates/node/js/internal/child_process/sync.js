// `spawnSync`: feeds a child and collects its output together, so that neither side blocks the other.

const { Buffer } = require("buffer");
const { spawnError } = require("internal/child_process/errors");
const { failedWith, hasFailed } = require("internal/outcome");
const signals = require("internal/signals");
const { numbers } = require("internal/system_error");
const { typeError } = require("internal/validators");

const children = binding("child_process");
const fs = binding("fs");
const { now, wait } = binding("runtime");

/** How often, in milliseconds, a child that has closed its pipes is looked at while a timeout is running. */
const REAP_INTERVAL = 2;

/** @param {unknown} input @param {string} [encoding] @returns {Uint8Array} */
function toBytes(input, encoding) {
  if (typeof input === "string") return Buffer.from(input, encoding === "buffer" ? undefined : encoding);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw typeError("options.stdio[0]", ["Buffer", "TypedArray", "DataView", "string"], input);
}

/**
 * Runs until the pipes have closed, or a limit is reached, and then gives the code of that limit.
 * @param {(number | undefined)[]} pipes @param {Uint8Array} input @param {(Uint8Array[] | null)[]} chunks
 * @param {number} deadline @param {number} room How many bytes may be collected.
 */
function exchange(pipes, input, chunks, deadline, room) {
  const scratch = new Uint8Array(65536);
  const close = (/** @type {number} */ index) => {
    if (pipes[index] !== undefined) fs.close(pipes[index]);
    pipes[index] = undefined;
  };
  let problem;
  while (problem === undefined) {
    if (input.length === 0) close(0);
    const readers = pipes.slice(1).filter((fd) => fd !== undefined);
    const writers = pipes[0] === undefined ? [] : [pipes[0]];
    if (readers.length + writers.length === 0) break;
    for (const ready of wait(readers, writers, deadline - now())) {
      if (ready === readers.length) {
        const count = fs.write(pipes[0], input, 0, input.length, -1);
        if (!failedWith(count, "EAGAIN")) input = input.subarray(hasFailed(count) ? input.length : count);
        continue;
      }
      const index = pipes.indexOf(readers[ready]);
      const count = fs.read(readers[ready], scratch, 0, scratch.length, -1);
      if (count > 0) chunks[index].push(scratch.slice(0, count));
      else if (!failedWith(count, "EAGAIN")) close(index);
      room -= Math.max(count, 0);
    }
    if (room < 0) problem = "ENOBUFS";
    else if (now() >= deadline) problem = "ETIMEDOUT";
  }
  return problem;
}

/** @param {import("internal/child_process/plan").Plan} plan @returns {Record<string, any>} */
module.exports = function spawnSync(plan) {
  const { encoding, maxBuffer = 1024 * 1024, timeout, killSignal = "SIGTERM" } = plan.options;
  const signal = signals.numberOf(killSignal);
  const input = toBytes(plan.options.input ?? "", encoding);
  if (input.length > 0) plan.connections[0] = "pipe";
  const started = children.spawn(plan);
  if (hasFailed(started)) {
    const error = spawnError(started, "spawnSync", plan);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }

  const [pid, ...pipes] = /** @type {number[]} */ (started);
  const chunks = pipes.map((fd, index) => (index > 0 && fd !== undefined ? /** @type {Uint8Array[]} */ ([]) : null));
  const deadline = timeout ? now() + timeout : Infinity;
  let problem = exchange(pipes, input, chunks, deadline, maxBuffer);
  let ending;
  while (!problem && deadline !== Infinity && !(ending = children.reap(pid, false))) {
    if (now() >= deadline) problem = "ETIMEDOUT";
    else wait([], [], REAP_INTERVAL);
  }
  if (problem) binding("os").kill(pid, signal);
  for (const fd of pipes) if (fd !== undefined) fs.close(fd);
  ending ??= children.reap(pid, true);

  const isText = encoding && encoding !== "buffer";
  const output = chunks.map((list) => list && (isText ? Buffer.concat(list).toString(encoding) : Buffer.concat(list)));
  return {
    ...(problem && { error: spawnError(-numbers[problem], "spawnSync", plan) }),
    status: ending[0] ?? null,
    signal: signals.nameOf(ending[1]) ?? null,
    output,
    pid,
    stdout: output[1],
    stderr: output[2],
  };
};
