// `node:child_process`. Many programs import it and few runs start a child, so the rest is loaded at the first call.

const { customPromisify, defineLazy, forwardLazily } = require("internal/util");

/** @type {any} */
const childProcess = module.exports;

const COMMANDS = ["spawn", "exec", "execFile", "fork", "spawnSync", "execSync", "execFileSync"];
forwardLazily(childProcess, COMMANDS, () => require("internal/child_process/commands"));
defineLazy(childProcess, "ChildProcess", () => require("internal/child_process/child"));

for (const command of [childProcess.exec, childProcess.execFile]) {
  command[customPromisify] = (/** @type {unknown[]} */ ...values) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const child = command(...values, (/** @type {Error} */ error, /** @type {unknown} */ stdout, /** @type {unknown} */ stderr) => {
      if (error) reject(Object.assign(error, { stdout, stderr }));
      else resolve({ stdout, stderr });
    });
    return Object.assign(promise, { child });
  };
}
