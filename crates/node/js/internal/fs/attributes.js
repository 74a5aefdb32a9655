// The synchronous operations on what is recorded about a file.

const { toDescriptor, toMode, toPath, toSeconds } = require("internal/fs/arguments");
const { fields, takeStats } = require("internal/fs/stats");
const { checkFile, failedWith } = require("internal/outcome");

const fs = binding("fs");

/** @typedef {import("internal/fs/arguments").PathLike} PathLike */
/** @typedef {PathLike | number} File */

const VOLUME_FIELDS = ["type", "bsize", "blocks", "bfree", "bavail", "files", "ffree"];

/**
 * Makes the operations for one way of naming a file.
 * @param {"" | "l" | "f"} prefix None for a path, `l` for a path whose last link is not followed, `f` for a descriptor.
 */
function operationsFor(prefix) {
  const check = prefix === "f" ? toDescriptor : toPath;
  const follows = prefix !== "l";
  /** @param {unknown} result @param {string} name @param {File} file */
  const finish = (result, name, file) => void checkFile(result, prefix + name, prefix === "f" ? undefined : check(file));
  return {
    /** @param {File} file @param {{ bigint?: boolean, throwIfNoEntry?: boolean }} [options] */
    stat(file, options) {
      const result = fs.stat(check(file), follows, fields);
      if (result === undefined) return takeStats(options);
      const isMissing = failedWith(result, "ENOENT") || failedWith(result, "ENOTDIR");
      return isMissing && options?.throwIfNoEntry === false ? undefined : finish(result, "stat", file);
    },

    /** @param {File} file @param {string | number} mode */
    chmod: (file, mode) => finish(fs.chmod(check(file), toMode(mode)), "chmod", file),

    /** @param {File} file @param {number} uid @param {number} gid */
    chown(file, uid, gid) {
      const { validateInteger } = require("internal/validators");
      validateInteger(uid, "uid", -1, 2 ** 32 - 1);
      validateInteger(gid, "gid", -1, 2 ** 32 - 1);
      finish(fs.chown(check(file), follows, uid, gid), "chown", file);
    },

    /** @param {File} file @param {unknown} atime @param {unknown} mtime */
    utimes: (file, atime, mtime) => finish(fs.utimes(check(file), follows, toSeconds(atime), toSeconds(mtime)), "utime", file),
  };
}

const byPath = operationsFor("");
const byLink = operationsFor("l");
const byDescriptor = operationsFor("f");

module.exports = {
  ...byPath,
  lstat: byLink.stat,
  lchown: byLink.chown,
  lutimes: byLink.utimes,
  fstat: byDescriptor.stat,
  fchmod: byDescriptor.chmod,
  fchown: byDescriptor.chown,
  futimes: byDescriptor.utimes,

  /** @param {PathLike} path @param {number} [mode] */
  access(path, mode) {
    const checked = toPath(path);
    checkFile(fs.access(checked, toMode(mode ?? 0)), "access", checked);
  },

  /** @param {PathLike} path @param {{ bigint?: boolean }} [options] */
  statfs(path, options) {
    const values = checkFile(fs.statfs(toPath(path)), "statfs", path);
    const convert = options?.bigint ? BigInt : Number;
    return Object.fromEntries(VOLUME_FIELDS.map((name, index) => [name, convert(values[index])]));
  },
};
