// `fs.cp`. The walk is a generator that yields what the filter answers, since that may be a promise.

const { toPathString } = require("internal/fs/arguments");
const fs = require("internal/fs/operations");
const codes = require("internal/system_codes");
const path = require("path");

/**
 * @typedef {object} Options
 * @property {boolean} [dereference]
 * @property {boolean} [errorOnExist]
 * @property {(source: string, destination: string) => unknown} [filter]
 * @property {boolean} [force]
 * @property {number} [mode]
 * @property {boolean} [preserveTimestamps]
 * @property {boolean} [recursive]
 * @property {boolean} [verbatimSymlinks]
 */

/** @param {string} from @param {string} to @param {any} source @param {any} existing @param {Options} options */
function checkPair(from, to, source, existing, options) {
  if (existing?.ino === source.ino && existing.dev === source.dev) {
    throw new codes.ERR_FS_CP_EINVAL("src and dest cannot be the same");
  }
  if (!source.isDirectory()) {
    if (existing?.isDirectory()) throw new codes.ERR_FS_CP_NON_DIR_TO_DIR(to, from);
    return;
  }
  if (existing && !existing.isDirectory()) throw new codes.ERR_FS_CP_DIR_TO_NON_DIR(to, from);
  if (!options.recursive) throw new codes.ERR_FS_EISDIR("cp", from);
  if (path.resolve(to).startsWith(path.join(path.resolve(from), "/"))) {
    throw new codes.ERR_FS_CP_EINVAL(`cannot copy ${from} to a subdirectory of self ${to}`);
  }
}

/** @param {string} from @param {string} to @param {Options} options @returns {Generator<unknown, void, unknown>} */
function* walk(from, to, options) {
  if (options.filter && !(yield options.filter(from, to))) return;
  const examine = options.dereference ? fs.stat : fs.lstat;
  const source = examine(from);
  const existing = examine(to, { throwIfNoEntry: false });
  checkPair(from, to, source, existing, options);
  if (!existing) fs.mkdir(path.dirname(to), { recursive: true });
  if (source.isDirectory()) {
    if (!existing) fs.mkdir(to);
    for (const name of fs.readdir(from)) yield* walk(path.join(from, name), path.join(to, name), options);
    if (!existing) fs.chmod(to, source.mode);
  } else if (existing && options.force === false) {
    if (options.errorOnExist) throw new codes.ERR_FS_CP_EEXIST(to);
  } else if (source.isSymbolicLink()) {
    const target = fs.readlink(from);
    if (existing?.isSymbolicLink()) fs.unlink(to);
    fs.symlink(options.verbatimSymlinks ? target : path.resolve(path.dirname(from), target), to);
  } else {
    if (existing) fs.unlink(to);
    fs.copyFile(from, to, options.mode);
    if (options.preserveTimestamps) fs.utimes(to, source.atime, source.mtime);
  }
}

/** @param {unknown} source @param {unknown} destination @param {Options} [options] */
const start = (source, destination, options) => walk(toPathString(source, "src"), toPathString(destination, "dest"), options ?? {});

/** @param {unknown} source @param {unknown} destination @param {Options} [options] */
function copySync(source, destination, options) {
  const steps = start(source, destination, options);
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise) throw new codes.ERR_INVALID_RETURN_VALUE("boolean", "filter", step.value);
  }
}

/** @param {unknown} source @param {unknown} destination @param {Options} [options] */
async function copy(source, destination, options) {
  const steps = start(source, destination, options);
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
}

module.exports = { copy, copySync };
