// The synchronous operations on folders, and on the names in them.

const { encodeName, isUtf8, toMode, toOptions, toPath, toPathString } = require("internal/fs/arguments");
const { lstat, stat } = require("internal/fs/attributes");
const { Dirent, TYPES } = require("internal/fs/stats");
const { checkFile, failedWith } = require("internal/outcome");

const fs = binding("fs");

/** @typedef {import("internal/fs/arguments").PathLike} PathLike */
/** @typedef {import("internal/fs/arguments").Options} Options */

const COPYFILE_EXCL = 1;
const IF_PRESENT = { throwIfNoEntry: false };

/** @param {PathLike} path @param {Options} [options] @returns {any[]} */
function readdir(path, options) {
  const { encoding, withFileTypes, recursive } = toOptions(options);
  const root = recursive ? toPathString(path) : toPath(path);
  const asBytes = Boolean(encoding) && !isUtf8(encoding) && !recursive;
  const results = [];
  // Relative to the root, each with a slash at its end.
  const prefixes = [""];
  for (const prefix of prefixes) {
    const folder = prefix === "" ? root : require("path").join(root, prefix.slice(0, -1));
    const entries = checkFile(fs.readdir(folder, asBytes), "scandir", folder);
    for (let index = 0; index < entries.length; index += 2) {
      const name = entries[index];
      const type = entries[index + 1];
      if (withFileTypes) results.push(new Dirent(encodeName(name, encoding), type, folder));
      else results.push(encodeName(prefix === "" ? name : prefix + name, encoding));
      if (recursive && type === TYPES.isDirectory) prefixes.push(`${prefix}${name}/`);
    }
  }
  return results;
}

/** Makes a folder and those above it, and gives the first that it made. @param {string} path @param {number} mode @returns {string | undefined} */
function makeFolders(path, mode) {
  let result = fs.mkdir(path, mode);
  const parent = require("path").dirname(path);
  let first;
  if (failedWith(result, "ENOENT") && parent !== path) {
    first = makeFolders(parent, mode);
    result = fs.mkdir(path, mode);
  }
  if (result === undefined) return first ?? path;
  if (!stat(path, IF_PRESENT)?.isDirectory()) checkFile(result, "mkdir", path);
  return first;
}

/** @param {PathLike} path @param {any} [options] A mode, or an object. */
function mkdir(path, options) {
  const mode = toMode((typeof options === "object" ? options?.mode : options) ?? 0o777);
  if (options?.recursive) return makeFolders(toPathString(path), mode);
  checkFile(fs.mkdir(toPath(path), mode), "mkdir", toPath(path));
}

/** Makes an operation on one path. @param {string} name */
function onPath(name) {
  return (/** @type {PathLike} */ path, /** @type {Options} */ options = null) => {
    const { encoding } = toOptions(options);
    const checked = toPath(path);
    const result = checkFile(fs[name](checked), name, checked);
    return result === undefined ? undefined : encodeName(result, encoding);
  };
}

/** Makes an operation on two paths. @param {string} name @param {string} firstName @param {string} secondName */
function onPaths(name, firstName, secondName) {
  return (/** @type {PathLike} */ first, /** @type {PathLike} */ second) => {
    const from = toPath(first, firstName);
    const to = toPath(second, secondName);
    checkFile(fs[name](from, to), name, from, to);
  };
}

const unlink = onPath("unlink");
const removeEmptyFolder = onPath("rmdir");

/** Never follows a link. @param {string | Uint8Array} folder */
function removeTree(folder) {
  const { Buffer } = require("buffer");
  for (const entry of readdir(folder, { withFileTypes: true, encoding: "buffer" })) {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from(require("path").sep), entry.name]);
    if (entry.isDirectory()) removeTree(path);
    else unlink(path);
  }
  removeEmptyFolder(folder);
}

/** @param {PathLike} path @param {{ force?: boolean, recursive?: boolean }} [options] */
function rm(path, options) {
  const checked = toPath(path);
  const stats = lstat(checked, { throwIfNoEntry: !options?.force });
  if (stats === undefined) return;
  if (!stats.isDirectory()) unlink(checked);
  else if (options?.recursive) removeTree(checked);
  else throw isFolderError("rm", checked);
}

/** @param {string} syscall @param {unknown} path */
function isFolderError(syscall, path) {
  return Object.assign(new (require("internal/system_codes").ERR_FS_EISDIR)(syscall, path), { syscall, path });
}

/** @param {PathLike} path @param {{ recursive?: boolean }} [options] */
function rmdir(path, options) {
  if (options?.recursive && lstat(path).isDirectory()) removeTree(toPath(path));
  else removeEmptyFolder(path);
}

/** @param {PathLike} source @param {PathLike} destination @param {number} [mode] */
function copyFile(source, destination, mode = 0) {
  const from = toPath(source, "src");
  const to = toPath(destination, "dest");
  const fail = (/** @type {string} */ code) => checkFile(-require("internal/system_error").numbers[code], "copyfile", from, to);
  const original = stat(from, IF_PRESENT);
  const existing = stat(to, IF_PRESENT);
  if (original?.isDirectory()) fail("EISDIR");
  if (original && mode & COPYFILE_EXCL && lstat(to, IF_PRESENT)) fail("EEXIST");
  // Copying a file over itself would empty it.
  if (existing && existing.ino === original?.ino && existing.dev === original.dev) return;
  checkFile(fs.copyfile(from, to), "copyfile", from, to);
}

const realpath = onPath("realpath");

module.exports = {
  readdir,
  mkdir,
  rm,
  rmdir,
  unlink,
  copyFile,
  readlink: onPath("readlink"),
  rename: onPaths("rename", "oldPath", "newPath"),
  link: onPaths("link", "existingPath", "newPath"),
  symlink: onPaths("symlink", "target", "path"),
  realpath: (/** @type {PathLike} */ path, /** @type {Options} */ options = null) => realpath(path === "" ? "." : path, options),

  /** @param {PathLike} prefix @param {Options} [options] */
  mkdtemp(prefix, options) {
    const template = `${toPathString(prefix, "prefix")}XXXXXX`;
    return encodeName(checkFile(fs.mkdtemp(template), "mkdtemp", template), toOptions(options).encoding);
  },

  /** @param {PathLike} path @param {Options} [options] */
  opendir: (path, options) => require("internal/fs/dir").open(toPathString(path), toOptions(options)),

  /** @param {PathLike} source @param {PathLike} destination @param {object} [options] */
  cp: (source, destination, options) => require("internal/fs/copy").copySync(source, destination, options),

  /** @param {string | string[]} pattern @param {object} [options] @returns {any[]} */
  glob: (pattern, options) => [...require("internal/fs/glob")(pattern, options)],
};
