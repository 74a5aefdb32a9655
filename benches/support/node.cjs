// Runs the files named on the command line as global scripts, with the `print` and `read` of a JavaScript shell.
const fs = require("node:fs");
const vm = require("node:vm");

globalThis.print = console.log;
globalThis.read = (path) => fs.readFileSync(path, "utf8");
for (const filename of process.argv.slice(2)) vm.runInThisContext(read(filename), { filename });
