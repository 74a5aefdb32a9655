// The synchronous operations on what is in a file.

const { isUtf8, toDescriptor, toFlags, toMode, toOptions, toPath } = require("internal/fs/arguments");
const { checkFile, failedWith } = require("internal/outcome");

const fs = binding("fs");

/** @typedef {import("internal/fs/arguments").PathLike} PathLike */
/** @typedef {import("internal/fs/arguments").Options} Options */

const validators = () => require("internal/validators");

/** @param {PathLike} path @param {string | number} [flags] @param {string | number} [mode] @returns {number} */
function open(path, flags, mode) {
  const checked = toPath(path);
  return checkFile(fs.open(checked, toFlags(flags ?? "r"), toMode(mode ?? 0o666)), "open", checked);
}

/** @param {number} fd */
function close(fd) {
  checkFile(fs.close(toDescriptor(fd)), "close");
}

/**
 * Lends `use` a descriptor: the one that was given, or one that is open for the time being.
 * @template T
 * @param {PathLike | number} file @param {string | number} flags @param {string | number | undefined} mode
 * @param {(fd: number) => T} use
 */
function withFile(file, flags, mode, use) {
  if (typeof file === "number") return use(toDescriptor(file));
  const fd = open(file, flags, mode);
  try {
    return use(fd);
  } finally {
    close(fd);
  }
}

/**
 * Reads or writes part of a view. The range is three arguments, or an object of them.
 * @param {"read" | "write"} operation @param {number} fd @param {ArrayBufferView} view
 * @param {any} offset @param {any} length @param {any} position
 * @returns {number}
 */
function transfer(operation, fd, view, offset, length, position) {
  const { validateBuffer, validateInteger } = validators();
  validateBuffer(view);
  if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
  offset ??= 0;
  validateInteger(offset, "offset", 0, view.byteLength);
  length ??= view.byteLength - offset;
  validateInteger(length, "length", 0, view.byteLength - offset);
  position = typeof position === "bigint" ? Number(position) : (position ?? -1);
  validateInteger(position, "position", -1);
  return checkFile(fs[operation](toDescriptor(fd), view, offset, length, position), operation);
}

/** @param {number} fd @param {ArrayBufferView} view @param {any} [offset] @param {number} [length] @param {any} [position] */
function read(fd, view, offset, length, position) {
  return transfer("read", fd, view, offset, length, position);
}

/**
 * After a string come its position and its encoding.
 * @param {number} fd @param {string | ArrayBufferView} data @param {any} [offset] @param {any} [length] @param {any} [position]
 */
function write(fd, data, offset, length, position) {
  if (typeof data !== "string") return transfer("write", fd, data, offset, length, position);
  const bytes = require("buffer").Buffer.from(data, length);
  return transfer("write", fd, bytes, 0, bytes.length, typeof offset === "number" ? offset : -1);
}

/** Makes `readv` or `writev`. @param {"read" | "write"} operation */
function vectored(operation) {
  return (/** @type {number} */ fd, /** @type {ArrayBufferView[]} */ views, /** @type {number} */ position) => {
    validators().validateArray(views, "buffers");
    let total = 0;
    for (const view of views) {
      const count = transfer(operation, fd, view, 0, undefined, typeof position === "number" ? position + total : -1);
      total += count;
      if (count < view.byteLength) break;
    }
    return total;
  };
}

/** @param {PathLike | number} file @param {Options} [options] */
function readFile(file, options) {
  const { encoding, flag } = toOptions(options);
  const asText = isUtf8(encoding);
  const result = withFile(file, flag ?? "r", undefined, (fd) => fs.readAll(fd, asText));
  if (failedWith(result, "EFBIG")) throw new (require("internal/system_codes").ERR_FS_FILE_TOO_LARGE)();
  checkFile(result, "read");
  if (asText) return result;
  const bytes = require("buffer").Buffer.from(result);
  return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
}

/** Makes `writeFile` or `appendFile`. @param {string} usualFlag */
function fileWriter(usualFlag) {
  return (/** @type {PathLike | number} */ file, /** @type {unknown} */ data, /** @type {Options} */ options = null) => {
    const { encoding, flag, mode, flush } = toOptions(options);
    if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
      throw validators().typeError("data", ["string", "Buffer", "TypedArray", "DataView"], data);
    }
    const needsEncoding = typeof data === "string" && encoding && !isUtf8(encoding);
    const encoded = needsEncoding ? require("buffer").Buffer.from(data, encoding) : data;
    withFile(file, flag ?? usualFlag, mode, (fd) => {
      checkFile(fs.writeAll(fd, encoded), "write");
      if (flush) fsync(fd);
    });
  };
}

/** @param {number} fd @param {number} [length] */
function ftruncate(fd, length = 0) {
  validators().validateInteger(length, "len");
  checkFile(fs.ftruncate(toDescriptor(fd), Math.max(length, 0)), "ftruncate");
}

/** @param {number} fd */
function fsync(fd) {
  checkFile(fs.fsync(toDescriptor(fd), false), "fsync");
}

module.exports = {
  open,
  close,
  read,
  write,
  readv: vectored("read"),
  writev: vectored("write"),
  readFile,
  writeFile: fileWriter("w"),
  appendFile: fileWriter("a"),
  ftruncate,
  fsync,
  fdatasync: (/** @type {number} */ fd) => void checkFile(fs.fsync(toDescriptor(fd), true), "fdatasync"),
  truncate: (/** @type {PathLike} */ path, length = 0) => withFile(path, "r+", undefined, (fd) => ftruncate(fd, length)),
};
