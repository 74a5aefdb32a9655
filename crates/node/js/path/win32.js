// `node:path/win32`.

const common = require("internal/path/common");
const { defineLazy } = require("internal/util");
const { validateString } = require("internal/validators");

const SEPARATORS = /[\\/]/;
/** A share (`\\server\share`), a drive or neither, and then perhaps a separator. */
const ROOT = /^(?:[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)|([A-Za-z]:))?([\\/])?/;

/** @param {number} code */
const isSeparator = (code) => code === 0x2f || code === 0x5c;

/** Takes the root off a path. Its `device` is its drive or share, with backslashes. @param {string} path */
function splitRoot(path) {
  const [root, server, share, drive, separator] = ROOT.exec(path);
  // What follows `\\.\` or `\\?\` names a device, and not a share.
  if (server === "." || server === "?") return { root, device: `\\\\${server}`, isAbsolute: true, rest: path.slice(4) };
  const device = server === undefined ? (drive ?? "") : `\\\\${server}\\${share}`;
  return { root, device, isAbsolute: server !== undefined || separator !== undefined, rest: path.slice(root.length) };
}

/** @param {string} path */
const driveLength = (path) => (/^[A-Za-z]:/.test(path) ? 2 : 0);

/** @param {string} left @param {string} right */
const sameName = (left, right) => left.toLowerCase() === right.toLowerCase();

/** Windows keeps a working folder for each drive. @param {string} device */
function workingFolder(device) {
  const process = require("process");
  if (device === "") return process.cwd();
  const folder = process.env[`=${device}`] || process.cwd();
  return driveLength(folder) > 0 && !sameName(folder.slice(0, 2), device) ? `${device}\\` : folder;
}

const win32 = {
  /** @param {string[]} paths @returns {string} */
  resolve(...paths) {
    let device = "";
    let isAbsolute = false;
    let tail = "";
    for (let index = paths.length - 1; index >= -1 && !(isAbsolute && device !== ""); index--) {
      const path = index < 0 ? workingFolder(device) : paths[index];
      validateString(path, `paths[${index}]`);
      const parts = splitRoot(path);
      if (parts.device !== "" && device !== "" && !sameName(parts.device, device)) continue;
      device ||= parts.device;
      if (isAbsolute) continue;
      tail = `${parts.rest}\\${tail}`;
      isAbsolute = parts.isAbsolute;
    }
    const body = common.simplify(tail.split(SEPARATORS), isAbsolute).join("\\");
    return `${device}${isAbsolute ? "\\" : ""}${body}` || ".";
  },

  /** @param {string} path */
  normalize(path) {
    validateString(path, "path");
    const { device, isAbsolute, rest } = splitRoot(path);
    let body = common.simplify(rest.split(SEPARATORS), isAbsolute).join("\\");
    if (body === "" && !isAbsolute) body = ".";
    if (body !== "" && isSeparator(path.charCodeAt(path.length - 1))) body += "\\";
    // A relative path must not turn into one that names a drive.
    if (!isAbsolute && device === "" && (driveLength(body) > 0 || /:(?:[\\/]|$)/.test(path))) return `.\\${body}`;
    return `${device}${isAbsolute ? "\\" : ""}${body}`;
  },

  /** @param {string} path */
  isAbsolute(path) {
    validateString(path, "path");
    return splitRoot(path).isAbsolute;
  },

  /** @param {string[]} paths @returns {string} */
  join(...paths) {
    for (const path of paths) validateString(path, "path");
    const parts = paths.filter((path) => path !== "");
    const joined = parts.join("\\");
    // Only the first part can make the result a share.
    const isShare = /^[\\/]{2}[^\\/]/.test(parts[0] ?? "");
    return win32.normalize(isShare ? joined : joined.replace(/^[\\/]{2,}/, "\\"));
  },

  /** @param {string} from @param {string} to @returns {string} */
  relative(from, to) {
    validateString(from, "from");
    validateString(to, "to");
    const destination = win32.resolve(to);
    const origin = win32.resolve(from).split("\\").filter(Boolean);
    const target = destination.split("\\").filter(Boolean);
    let shared = 0;
    while (shared < Math.min(origin.length, target.length) && sameName(origin[shared], target[shared])) shared++;
    if (shared === 0 && origin.length > 0 && target.length > 0) return destination;
    return common.route(shared, origin, target).join("\\");
  },

  /** @param {string} path @returns {string} */
  toNamespacedPath(path) {
    if (typeof path !== "string" || path === "") return path;
    const resolved = win32.resolve(path);
    if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
    if (/^[A-Za-z]:\\/.test(resolved)) return `\\\\?\\${resolved}`;
    return resolved.length <= 2 ? path : resolved;
  },

  /** @param {string} path */
  dirname(path) {
    validateString(path, "path");
    return common.parse(path, splitRoot(path).root.length, isSeparator).dir || ".";
  },

  /** @param {string} path @param {string} [suffix] */
  basename(path, suffix) {
    validateString(path, "path");
    return common.basename(path, suffix, driveLength(path), isSeparator);
  },

  /** @param {string} path */
  extname(path) {
    validateString(path, "path");
    return common.extension(common.lastSegment(path, driveLength(path), isSeparator));
  },

  /** @param {Partial<import("internal/path/common").ParsedPath>} parts */
  format(parts) {
    return common.format(parts, "\\");
  },

  /** @param {string} path */
  parse(path) {
    validateString(path, "path");
    return common.parse(path, splitRoot(path).root.length, isSeparator);
  },

  /** @param {string} path @param {string} pattern @returns {boolean} */
  matchesGlob(path, pattern) {
    validateString(path, "path");
    validateString(pattern, "pattern");
    return require("internal/path/glob").matchesGlob(path.replaceAll("\\", "/"), pattern.replaceAll("\\", "/"));
  },

  sep: "\\",
  delimiter: ";",
};

Object.assign(win32, { win32, _makeLong: win32.toNamespacedPath });
defineLazy(win32, "posix", () => require("path/posix"));

module.exports = win32;
