// `node:path/posix`.

const common = require("internal/path/common");
const { defineLazy } = require("internal/util");
const { validateString } = require("internal/validators");

/** Matches a path with an empty, "." or ".." segment. Most paths have none, and are returned as they are. */
const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

/** @param {number} code */
const isSlash = (code) => code === 0x2f;

/** @param {string} path */
function tidy(path) {
  if (!UNTIDY.test(path)) return path;
  const isAbsolute = path[0] === "/";
  const body = common.simplify(path.split("/"), isAbsolute).join("/");
  const tail = path.endsWith("/") ? "/" : "";
  if (body === "") return isAbsolute ? "/" : `.${tail}`;
  return `${isAbsolute ? "/" : ""}${body}${tail}`;
}

function workingFolder() {
  const process = require("process");
  return process.platform === "win32"
    ? process
        .cwd()
        .replaceAll("\\", "/")
        .replace(/^[^/]*/, "")
    : process.cwd();
}

const posix = {
  /** @param {string[]} paths @returns {string} */
  resolve(...paths) {
    let joined = "";
    for (let index = paths.length - 1; index >= 0 && joined[0] !== "/"; index--) {
      const path = paths[index];
      if (typeof path !== "string") validateString(path, `paths[${index}]`);
      if (path !== "") joined = joined === "" ? path : `${path}/${joined}`;
    }
    if (joined[0] !== "/") joined = joined === "" ? workingFolder() : `${workingFolder()}/${joined}`;
    const resolved = tidy(joined);
    return resolved.length > 1 && resolved.endsWith("/") ? resolved.slice(0, -1) : resolved;
  },

  /** @param {string} path */
  normalize(path) {
    validateString(path, "path");
    return path === "" ? "." : tidy(path);
  },

  /** @param {string} path */
  isAbsolute(path) {
    validateString(path, "path");
    return path[0] === "/";
  },

  /** @param {string[]} paths */
  join(...paths) {
    let joined = "";
    for (let index = 0; index < paths.length; index++) {
      const path = paths[index];
      validateString(path, "path");
      if (path !== "") joined = joined === "" ? path : `${joined}/${path}`;
    }
    return joined === "" ? "." : tidy(joined);
  },

  /** @param {string} from @param {string} to @returns {string} */
  relative(from, to) {
    validateString(from, "from");
    validateString(to, "to");
    const origin = posix.resolve(from).split("/").filter(Boolean);
    const target = posix.resolve(to).split("/").filter(Boolean);
    let shared = 0;
    while (shared < origin.length && origin[shared] === target[shared]) shared++;
    return common.route(shared, origin, target).join("/");
  },

  /** @param {string} path */
  toNamespacedPath(path) {
    return path;
  },

  /** @param {string} path */
  dirname(path) {
    validateString(path, "path");
    const start = common.segmentStart(path, 0, common.segmentEnd(path, 0, isSlash), isSlash);
    if (start <= 1) return path[0] === "/" ? "/" : ".";
    // POSIX lets a system give a root of two slashes a meaning of its own.
    return start === 2 && path[0] === "/" ? "//" : path.slice(0, start - 1);
  },

  /** @param {string} path @param {string} [suffix] */
  basename(path, suffix) {
    validateString(path, "path");
    return common.basename(path, suffix, 0, isSlash);
  },

  /** @param {string} path */
  extname(path) {
    validateString(path, "path");
    return common.extension(common.lastSegment(path, 0, isSlash));
  },

  /** @param {Partial<import("internal/path/common").ParsedPath>} parts */
  format(parts) {
    return common.format(parts, "/");
  },

  /** @param {string} path */
  parse(path) {
    validateString(path, "path");
    return common.parse(path, path[0] === "/" ? 1 : 0, isSlash);
  },

  /** @param {string} path @param {string} pattern @returns {boolean} */
  matchesGlob(path, pattern) {
    validateString(path, "path");
    validateString(pattern, "pattern");
    return require("internal/path/glob").matchesGlob(path, pattern);
  },

  sep: "/",
  delimiter: ":",
};

Object.assign(posix, { posix, _makeLong: posix.toNamespacedPath });
defineLazy(posix, "win32", () => require("path/win32"));

module.exports = posix;
