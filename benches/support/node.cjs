// Runs the files named on the command line as global scripts, with the `print` and `read` of a JavaScript shell.
const fs = require("node:fs");
const vm = require("node:vm");

globalThis.print = console.log;
globalThis.read = (path) => fs.readFileSync(path, "utf8");
const filenames = process.argv.slice(2);
// Libraries that find `process` take other paths than they do in a shell.
delete globalThis.process;
for (const filename of filenames) vm.runInThisContext(read(filename), { filename });
