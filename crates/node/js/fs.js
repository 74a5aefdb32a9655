// `node:fs`. The operations themselves are in `internal/fs/operations`.

const { toPath } = require("internal/fs/arguments");
const operations = require("internal/fs/operations");
const { Dirent, Stats } = require("internal/fs/stats");
const { customPromisify, customPromisifyArgs, defineLazy, forwardLazily } = require("internal/util");

/** @type {any} */
const fs = { constants: require("internal/fs/constants"), Dirent, Stats };
module.exports = fs;

for (const [name, operation] of Object.entries(operations)) {
  fs[`${name}Sync`] = operation;
  fs[name] = { [name]: (/** @type {unknown[]} */ ...values) => require("internal/fs/callbacks")(name, values) }[name];
}
fs.realpath.native = fs.realpath.bind(fs);
fs.realpathSync.native = fs.realpathSync.bind(fs);
fs.read[customPromisifyArgs] = ["bytesRead", "buffer"];
fs.readv[customPromisifyArgs] = ["bytesRead", "buffers"];
fs.write[customPromisifyArgs] = ["bytesWritten", "buffer"];
fs.writev[customPromisifyArgs] = ["bytesWritten", "buffers"];

/** @param {unknown} path */
fs.existsSync = function existsSync(path) {
  try {
    return binding("fs").access(toPath(path), 0) === undefined;
  } catch {
    return false;
  }
};

/** @param {unknown} path @param {(exists: boolean) => void} callback */
fs.exists = function exists(path, callback) {
  require("internal/validators").validateFunction(callback, "cb");
  const result = fs.existsSync(path);
  require("internal/loop").defer(() => callback(result));
};
fs.exists[customPromisify] = (/** @type {unknown} */ path) => new Promise((resolve) => fs.exists(path, resolve));

fs.createReadStream = (/** @type {unknown} */ path, /** @type {unknown} */ options) => new fs.ReadStream(path, options);
fs.createWriteStream = (/** @type {unknown} */ path, /** @type {unknown} */ options) => new fs.WriteStream(path, options);
fs.openAsBlob = async (/** @type {unknown} */ path, /** @type {object} */ options) => new Blob([fs.readFileSync(path)], options);

forwardLazily(fs, ["watch", "watchFile", "unwatchFile"], () => require("internal/fs/watch"));
defineLazy(fs, "promises", () => require("fs/promises"));
defineLazy(fs, "Dir", () => require("internal/fs/dir").Dir);
defineLazy(fs, "ReadStream", () => require("internal/fs/streams").ReadStream);
defineLazy(fs, "WriteStream", () => require("internal/fs/streams").WriteStream);
