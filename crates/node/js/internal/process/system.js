// The methods of `process` that ask the system about this process, or change it.

const { checkCall, checkFile } = require("internal/outcome");
const { validateInt32, validateString } = require("internal/validators");

const os = binding("os");
const runtime = binding("runtime");

const USAGE_FIELDS = [
  ...["userCPUTime", "systemCPUTime", "maxRSS", "sharedMemorySize", "unsharedDataSize", "unsharedStackSize"],
  ...["minorPageFault", "majorPageFault", "swappedOut", "fsRead", "fsWrite", "ipcSent", "ipcReceived", "signalsCount"],
  ...["voluntaryContextSwitches", "involuntaryContextSwitches"],
];

/** @returns {number[]} */
const usage = () => checkCall(os.usage(), "getrusage");

module.exports = {
  /** @param {string} directory */
  chdir(directory) {
    validateString(directory, "directory");
    checkFile(os.chdir(directory), "chdir", String(os.cwd()), directory);
  },

  /** @param {number} pid @param {string | number} [signal] */
  kill(pid, signal = "SIGTERM") {
    validateInt32(typeof pid === "string" ? Number(pid) : pid, "pid");
    checkCall(os.kill(Number(pid), require("internal/signals").numberOf(signal)), "kill");
    return true;
  },

  abort() {
    os.kill(os.pid, require("internal/signals").numbers.SIGABRT);
  },

  /** @param {number | string} [mask] */
  umask(mask) {
    if (mask !== undefined) return os.umask(require("internal/fs/arguments").toMode(mask, "mask"));
    const current = os.umask(0);
    os.umask(current);
    return current;
  },

  getuid: () => os.identity()[0],
  geteuid: () => os.identity()[1],
  getgid: () => os.identity()[2],
  getegid: () => os.identity()[3],
  availableMemory: () => require("os").freemem(),
  resourceUsage: () => Object.fromEntries(usage().map((value, index) => [USAGE_FIELDS[index], value])),

  /** @param {{ user: number, system: number }} [earlier] */
  cpuUsage(earlier = { user: 0, system: 0 }) {
    const [user, system] = usage();
    return { user: user - earlier.user, system: system - earlier.system };
  },

  rss: () => checkCall(os.residentBytes(), "uv_resident_set_memory"),

  memoryUsage() {
    const heapUsed = runtime.heapBytes();
    return { rss: module.exports.rss(), heapTotal: heapUsed, heapUsed, external: 0, arrayBuffers: 0 };
  },
};
