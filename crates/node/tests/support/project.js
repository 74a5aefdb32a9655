// Temporary folders of files, and programs that run in them on whichever engine runs the test.

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

/** Makes a folder, with a space and an accent in its name, that holds these files until the process ends. */
function project(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "minijs é ")));
  process.setMaxListeners(0);
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

/** Runs a command line, or one CommonJS source, to its end. */
function run(program, options) {
  return spawnSync(process.execPath, Array.isArray(program) ? program : ["-e", program], { encoding: "utf8", ...options });
}

/** Runs the first of the files, and gives what it printed. It has to succeed. */
function output(files, flags = []) {
  const result = run([...flags, Object.keys(files)[0]], { cwd: project(files) });
  if (result.status !== 0) throw new Error(`status ${result.status}: ${result.stderr}`);
  return result.stdout.trimEnd();
}

module.exports = { project, run, output };
