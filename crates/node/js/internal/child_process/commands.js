// The functions of `node:child_process`. Only `exec`, `execSync` and the `shell` option involve a shell.

const { Buffer } = require("buffer");
const makePlan = require("internal/child_process/plan");
const { abortedBy } = require("internal/errors");
const { toPathString } = require("internal/fs/arguments");
const { nextTick } = require("internal/loop");
const codes = require("internal/system_codes");
const process = require("process");
const { setTimeout } = require("timers");

/** @typedef {Record<string, any>} Options */
/** @typedef {(error: Error | null, stdout: unknown, stderr: unknown) => void} Callback */

/** Sorts out `[args][, options][, callback]`. @param {any[]} values @returns {{ args: string[], options: Options, callback?: Callback }} */
function sortArguments(values) {
  return {
    args: values.find(Array.isArray) ?? [],
    options: values.find((value) => typeof value === "object" && value !== null && !Array.isArray(value)) ?? {},
    callback: values.find((value) => typeof value === "function"),
  };
}

/** @param {string} file @param {string[] | Options} [args] @param {Options} [options] @returns {any} */
function spawn(file, args, options) {
  const plan = makePlan(file, args, options);
  const { timeout, killSignal, signal } = plan.options;
  const child = new (require("internal/child_process/child"))();
  child._start(plan);
  if (timeout > 0 && child.pid !== undefined) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once("exit", () => timer.close());
  }
  const abort = () => child.kill(killSignal) && child.emit("error", abortedBy(signal));
  if (signal?.aborted) nextTick(abort);
  signal?.addEventListener("abort", abort, { once: true });
  if (signal) child.once("exit", () => signal.removeEventListener("abort", abort));
  return child;
}

/** @param {string} file @param {any[]} rest */
function execFile(file, ...rest) {
  const { args, options, callback } = sortArguments(rest);
  const { encoding = "utf8", maxBuffer = 1024 * 1024, timeout, killSignal } = options;
  const child = spawn(file, args, { ...options, stdio: "pipe", timeout: 0 });
  /** @type {any} */
  let failure;
  let hasFinished = false;

  // Closing the outputs lets the child close even if a grandchild still holds them.
  function stop() {
    child.stdout.destroy();
    child.stderr.destroy();
    child.kill(killSignal);
  }
  const timer = timeout > 0 ? setTimeout(stop, timeout) : undefined;

  const [stdout, stderr] = ["stdout", "stderr"].map((name) => {
    const isText = Buffer.isEncoding(encoding);
    /** @type {any[]} */
    const chunks = [];
    let room = maxBuffer;
    if (isText) child[name].setEncoding(encoding);
    child[name].on("data", (/** @type {any} */ chunk) => {
      chunks.push(chunk.length > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
      room -= Buffer.byteLength(chunk);
      if (room >= 0) return;
      failure ??= new codes.ERR_CHILD_PROCESS_STDIO_MAXBUFFER(name);
      stop();
    });
    return () => (typeof chunks[0] === "string" || isText ? chunks.join("") : Buffer.concat(chunks));
  });

  /** @param {number | null} [code] @param {string | null} [signal] */
  function finish(code, signal) {
    if (hasFinished) return;
    hasFinished = true;
    timer?.close();
    const cmd = [file, ...args].join(" ");
    if (!failure && code !== 0) {
      failure = Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), { code, killed: child.killed, signal });
    }
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout(), stderr());
  }
  child.on("close", finish);
  child.on("error", (/** @type {Error} */ error) => {
    failure = error;
    stop();
    finish();
  });
  return child;
}

/** @param {Options} options */
const withShell = (options) => ({ ...options, shell: typeof options?.shell === "string" ? options.shell : true });

/** @param {string} command @param {any[]} rest */
function exec(command, ...rest) {
  const { options, callback } = sortArguments(rest);
  return execFile(command, withShell(options), callback);
}

/** @param {string | URL} modulePath @param {any[]} rest */
function fork(modulePath, ...rest) {
  const { args, options } = sortArguments(rest);
  const { execPath = process.execPath, execArgv = process.execArgv, silent } = options;
  let stdio = options.stdio ?? (silent ? "pipe" : "inherit");
  if (typeof stdio === "string") stdio = [stdio, stdio, stdio, "ipc"];
  if (!stdio.includes("ipc")) throw new codes.ERR_CHILD_PROCESS_IPC_REQUIRED("options.stdio");
  // A program that came from `-e` must not run again in place of the file.
  const givesCode = (/** @type {string} */ flag) => /^(-e|-p|-pe|--eval|--print)$/.test(flag);
  const flags = execArgv.filter((/** @type {string} */ flag, /** @type {number} */ index) => !givesCode(flag) && !givesCode(execArgv[index - 1]));
  return spawn(execPath, [...flags, toPathString(modulePath, "modulePath"), ...args], { ...options, stdio, shell: false });
}

/** @param {string} file @param {string[] | Options} [args] @param {Options} [options] */
function spawnSync(file, args, options) {
  return require("internal/child_process/sync")(makePlan(file, args, options));
}

/** @param {string} file @param {any[]} rest */
function execFileSync(file, ...rest) {
  const { args, options } = sortArguments(rest);
  const result = spawnSync(file, args, options);
  if (options.stdio === undefined && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const details = result.stderr?.length > 0 ? `\n${result.stderr}` : "";
  throw Object.assign(result.error ?? new Error(`Command failed: ${[file, ...args].join(" ")}${details}`), result);
}

/** @param {string} command @param {Options} [options] */
function execSync(command, options) {
  return execFileSync(command, withShell(options));
}

module.exports = { spawn, exec, execFile, fork, spawnSync, execSync, execFileSync };
