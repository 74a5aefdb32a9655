// `node:os`.

const { checkCall } = require("internal/outcome");
const { defineLazy, unsupported } = require("internal/util");

const os = binding("os");
const isWindows = os.platform === "win32";

/** Reads one fact about the system, as it is now. @param {string} name */
const fact = (name) => () => checkCall(os.describe(), "uname")[name];

function userInfo() {
  const [username, homedir, shell = null] = checkCall(os.user(), "uv_os_get_passwd");
  const [, uid, , gid] = os.identity();
  return { uid, gid, username, homedir, shell };
}

function tmpdir() {
  const { env } = require("process");
  return (env.TMPDIR || env.TMP || env.TEMP || "/tmp").replace(/(?<=.)\/$/, "");
}

module.exports = {
  EOL: isWindows ? "\r\n" : "\n",
  devNull: isWindows ? "\\\\.\\nul" : "/dev/null",
  arch: () => os.arch,
  platform: () => os.platform,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? "LE" : "BE"),
  availableParallelism: () => os.parallelism(),
  cpus: () => os.cpus(),
  networkInterfaces: () => checkCall(os.networkInterfaces(), "uv_interface_addresses"),
  homedir: () => require("process").env[isWindows ? "USERPROFILE" : "HOME"] ?? userInfo().homedir,
  tmpdir,
  userInfo,
  type: fact("type"),
  hostname: fact("hostname"),
  release: fact("release"),
  version: fact("version"),
  machine: fact("machine"),
  uptime: fact("uptime"),
  loadavg: fact("loadavg"),
  totalmem: fact("totalmem"),
  freemem: fact("freemem"),
  getPriority: unsupported("os.getPriority"),
  setPriority: unsupported("os.setPriority"),
};

defineLazy(module.exports, "constants", () => ({
  errno: require("internal/system_error").numbers,
  signals: require("internal/signals").numbers,
}));
