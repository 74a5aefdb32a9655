// What the POSIX and Windows flavours of `node:path` have in common: all that follows a path's root.

const { validateObject, validateString } = require("internal/validators");

/** @typedef {{ root: string, dir: string, base: string, ext: string, name: string }} ParsedPath */
/** @typedef {(code: number) => boolean} IsSeparator */

/**
 * Drops empty and "." segments, and lets each ".." cancel the segment before it.
 * @param {string[]} segments @param {boolean} isAbsolute Whether there is nothing above the first segment.
 */
function simplify(segments, isAbsolute) {
  const kept = [];
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index];
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") kept.push(segment);
    else if (kept.length > 0 && kept[kept.length - 1] !== "..") kept.pop();
    else if (!isAbsolute) kept.push(segment);
  }
  return kept;
}

/**
 * Where the last segment ends, before any trailing separators.
 * @param {string} path @param {number} floor Where the segments begin. @param {IsSeparator} isSeparator
 */
function segmentEnd(path, floor, isSeparator) {
  let end = path.length;
  while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
  return end;
}

/** @param {string} path @param {number} floor @param {number} end @param {IsSeparator} isSeparator */
function segmentStart(path, floor, end, isSeparator) {
  let start = end;
  while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
  return start;
}

/** @param {string} path @param {number} floor @param {IsSeparator} isSeparator */
function lastSegment(path, floor, isSeparator) {
  const end = segmentEnd(path, floor, isSeparator);
  return path.slice(segmentStart(path, floor, end, isSeparator), end);
}

/** @param {string} path @param {string | undefined} suffix @param {number} floor @param {IsSeparator} isSeparator */
function basename(path, suffix, floor, isSeparator) {
  const base = lastSegment(path, floor, isSeparator);
  if (suffix === undefined) return base;
  validateString(suffix, "suffix");
  if (suffix === path) return "";
  return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
}

/** @param {string} base */
function extension(base) {
  const dot = base.lastIndexOf(".");
  return dot <= 0 || base === ".." ? "" : base.slice(dot);
}

/** @param {string} path @param {number} rootLength @param {IsSeparator} isSeparator @returns {ParsedPath} */
function parse(path, rootLength, isSeparator) {
  const root = path.slice(0, rootLength);
  const end = segmentEnd(path, rootLength, isSeparator);
  const start = segmentStart(path, rootLength, end, isSeparator);
  const base = path.slice(start, end);
  const ext = extension(base);
  const dir = start > rootLength && base !== "" ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @param {Partial<ParsedPath>} parts @param {string} separator */
function format(parts, separator) {
  validateObject(parts, "pathObject");
  const dot = parts.ext && parts.ext[0] !== "." ? "." : "";
  const base = parts.base || `${parts.name || ""}${dot}${parts.ext || ""}`;
  const dir = parts.dir || parts.root;
  if (!dir) return base;
  return dir === parts.root ? `${dir}${base}` : `${dir}${separator}${base}`;
}

/**
 * The segments that lead from one folder to another.
 * @param {number} shared @param {string[]} from @param {string[]} to
 */
function route(shared, from, to) {
  return Array(from.length - shared)
    .fill("..")
    .concat(to.slice(shared));
}

module.exports = { simplify, segmentEnd, segmentStart, lastSegment, basename, extension, parse, format, route };
