// Checks and converts the arguments of `node:fs`.

const { isUint8Array } = require("internal/util");

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = binding("fs").openFlags;

/** @typedef {string | Uint8Array | URL} PathLike */
/** @typedef {string | Record<string, any> | null} Options An encoding, or an object. */

const validators = () => require("internal/validators");

/** @param {any} path @param {string} [name] @returns {string | Uint8Array} */
function toPath(path, name = "path") {
  if (typeof path !== "string" && !isUint8Array(path)) {
    if (!path?.href || !path.protocol) throw validators().typeError(name, ["string", "Buffer", "URL"], path);
    path = require("internal/url/file").fileURLToPath(path);
  }
  if (typeof path === "string" ? path.includes("\0") : path.includes(0)) {
    throw validators().valueError(name, path, "must be a string, Uint8Array, or URL without null bytes");
  }
  return path;
}

/** A path that other names can be joined to. @param {any} path @param {string} [name] */
function toPathString(path, name) {
  const checked = toPath(path, name);
  return typeof checked === "string" ? checked : require("buffer").Buffer.from(checked).toString();
}

/** @param {any} fd @returns {number} */
function toDescriptor(fd) {
  if (typeof fd !== "number" || (fd | 0) !== fd || fd < 0) validators().validateInt32(fd, "fd", 0);
  return fd;
}

/** @param {any} mode @param {string} [name] @returns {number} */
function toMode(mode, name = "mode") {
  if (typeof mode === "string") {
    if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
    throw validators().valueError(name, mode, "must be a 32-bit unsigned integer or an octal string");
  }
  if (typeof mode !== "number" || mode >>> 0 !== mode) validators().validateUint32(mode, name);
  return mode;
}

/** @param {any} flags @returns {number} */
function toFlags(flags) {
  if (flags === "r") return O_RDONLY;
  if (typeof flags === "number") return flags | 0;
  if (typeof flags !== "string" || !/^(s?r|rs|x?[wa]|[wa]x|sa|as)\+?$/.test(flags)) {
    throw validators().valueError("flags", flags);
  }
  let bits = flags.includes("+") ? O_RDWR : flags.includes("r") ? O_RDONLY : O_WRONLY;
  if (flags.includes("w")) bits |= O_CREAT | O_TRUNC;
  if (flags.includes("a")) bits |= O_CREAT | O_APPEND;
  if (flags.includes("x")) bits |= O_EXCL;
  return flags.includes("s") ? bits | O_SYNC : bits;
}

/** @param {unknown} encoding */
const isUtf8 = (encoding) => encoding === "utf8" || encoding === "utf-8";

/** @param {Options} [given] @returns {Record<string, any>} */
function toOptions(given) {
  if (given === undefined || given === null || typeof given === "function") return {};
  if (typeof given !== "string" && typeof given !== "object") {
    throw validators().typeError("options", ["string", "Object"], given);
  }
  const options = typeof given === "string" ? { encoding: given } : given;
  const { encoding } = options;
  if (encoding && !isUtf8(encoding) && encoding !== "buffer" && !require("buffer").Buffer.isEncoding(encoding)) {
    throw validators().valueError("encoding", encoding, "is invalid encoding");
  }
  return options;
}

/** A name that the system gave, in the encoding that was asked for. @param {any} name @param {string} [encoding] */
function encodeName(name, encoding) {
  if (typeof name === "string" && (!encoding || isUtf8(encoding))) return name;
  const bytes = require("buffer").Buffer.from(name);
  return encoding === "buffer" ? bytes : bytes.toString(encoding);
}

/** Seconds since 1970. @param {any} time @returns {number} */
function toSeconds(time) {
  if (typeof time === "string" && Number.isFinite(Number(time))) return Number(time);
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (typeof time?.getTime === "function") return time.getTime() / 1000;
  throw validators().typeError("time", ["Date", "Time in seconds"], time);
}

module.exports = { toPath, toPathString, toDescriptor, toMode, toFlags, toOptions, toSeconds, encodeName, isUtf8 };
