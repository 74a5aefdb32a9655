// `node:process`. Nearly every program touches it, so all but its commonest parts are loaded when first called.

const EventEmitter = require("events");
const { nextTick } = require("internal/loop");
const { checkFile } = require("internal/outcome");
const { env, channel, loadEnvFile } = require("internal/process/environment");
const { defineLazy, forwardLazily, unsupported } = require("internal/util");

const os = binding("os");
const runtime = binding("runtime");
const { now, settings } = runtime;

/** The release of node whose behaviour minijs follows. Packages choose their code by it. */
const NODE_VERSION = "24.12.0";

const prototype = Object.create(EventEmitter.prototype, { [Symbol.toStringTag]: { value: "process", writable: true } });
/** @type {any} */
const process = Object.create(prototype);
EventEmitter.call(process);
module.exports = process;

/** @param {[number, number]} [earlier] @returns {[number, number]} Seconds and nanoseconds. */
function hrtime(earlier = [0, 0]) {
  const nanoseconds = Math.round(now() * 1e6) - earlier[0] * 1e9 - earlier[1];
  const seconds = Math.floor(nanoseconds / 1e9);
  return [seconds, nanoseconds - seconds * 1e9];
}
hrtime.bigint = () => BigInt(Math.round(now() * 1e6));

/** @type {string} */
const execPath = os.execPath() ?? settings.argv0;

Object.assign(process, {
  title: "minijs",
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, minijs: runtime.version, v8: "13.6.233.17", modules: "137" },
  release: { name: "node" },
  arch: os.arch,
  platform: os.platform,
  features: { inspector: false, tls: false, require_module: true, typescript: runtime.stripsTypes && "strip" },
  config: { target_defaults: {}, variables: {} },
  allowedNodeEnvironmentFlags: new Set(),
  env,
  argv: [execPath, ...settings.arguments],
  argv0: settings.argv0,
  execArgv: settings.flags,
  execPath,
  pid: os.pid,
  _exiting: false,
  nextTick,
  hrtime,
  loadEnvFile,
  uptime: () => now() / 1000,
  cwd: () => checkFile(os.cwd(), "uv_cwd"),
  getBuiltinModule: (/** @type {string} */ name) => binding("loader").builtin(name),
  setSourceMapsEnabled: (/** @type {boolean} */ isEnabled) => void runtime.sourceMaps(Boolean(isEnabled)),
});
if (settings.hidesDeprecations) process.noDeprecation = true;

const ENDING = ["exit", "reallyExit", "setUncaughtExceptionCaptureCallback", "hasUncaughtExceptionCaptureCallback"];
const SYSTEM = ["chdir", "kill", "abort", "umask", "getuid", "geteuid", "getgid", "getegid"];
const USAGE = ["availableMemory", "resourceUsage", "cpuUsage", "memoryUsage"];
forwardLazily(process, ENDING, () => require("internal/process/ending"));
forwardLazily(process, ["emitWarning"], () => require("internal/process/warnings"));
forwardLazily(process, [...SYSTEM, ...USAGE], () => require("internal/process/system"));
forwardLazily(process.memoryUsage, ["rss"], () => require("internal/process/system"));
for (const name of ["binding", "dlopen", "setuid", "setgid"]) process[name] = unsupported(`process.${name}`);

defineLazy(process, "stdin", () => require("internal/stdio").stream(0));
defineLazy(process, "stdout", () => require("internal/stdio").stream(1));
defineLazy(process, "stderr", () => require("internal/stdio").stream(2));
defineLazy(process, "mainModule", () => require("internal/modules/commonjs").mainModule(), false);

/** @type {number | undefined} */
let exitCode;
Object.defineProperties(process, {
  ppid: { enumerable: true, configurable: true, get: () => os.identity()[4] },
  sourceMapsEnabled: { enumerable: true, configurable: true, get: () => runtime.sourceMaps() },
  exitCode: {
    enumerable: true,
    get: () => exitCode,
    set(code) {
      const number = typeof code === "string" && code !== "" && Number.isInteger(Number(code)) ? Number(code) : code;
      if (number !== undefined && number !== null) require("internal/validators").validateInteger(number, "code");
      exitCode = number ?? undefined;
    },
  },
});

if (!settings.hidesWarnings && env.NODE_NO_WARNINGS !== "1") {
  process.on("warning", (/** @type {Error} */ warning) => require("internal/process/warnings").printWarning(warning));
}

/** What emits each signal that has listeners. @type {Map<string, () => void>} */
const signalEmitters = new Map();

process.on("newListener", (/** @type {unknown} */ name) => {
  if (typeof name !== "string" || !name.startsWith("SIG") || signalEmitters.has(name)) return;
  const signals = require("internal/signals");
  if (!(name in signals.numbers)) return;
  const emit = () => process.emit(name, name, signals.numbers[name]);
  signals.listen(name, emit);
  signalEmitters.set(name, emit);
});

process.on("removeListener", (/** @type {string} */ name) => {
  if (!signalEmitters.has(name) || process.listenerCount(name) > 0) return;
  require("internal/signals").stopListening(name, signalEmitters.get(name));
  signalEmitters.delete(name);
});

if (channel !== undefined) require("internal/child_process/channel").connectToParent(process, Number(channel));
