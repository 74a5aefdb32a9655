// `fs.glob`: walks only the folders that a pattern can match in.

const { toPathString } = require("internal/fs/arguments");
const fs = require("internal/fs/operations");
const { Dirent, TYPE_MASK } = require("internal/fs/stats");
const { expandBraces, matchesGlob, matchesSegment } = require("internal/path/glob");
const { validateString } = require("internal/validators");
const path = require("path");

/** @typedef {{ cwd?: string | URL, exclude?: string[] | ((entry: any) => boolean), withFileTypes?: boolean }} Options */

/** A folder that cannot be read has no matches. @param {string} folder */
function entriesOf(folder) {
  try {
    return fs.readdir(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** @param {string | string[]} patterns @param {Options} [options] */
module.exports = function* glob(patterns, { cwd = ".", exclude, withFileTypes } = {}) {
  const root = path.resolve(toPathString(cwd, "options.cwd"));

  /** @param {string} match */
  function describe(match) {
    if (!withFileTypes) return match;
    const full = path.resolve(root, match);
    return new Dirent(path.basename(full), fs.lstat(full).mode & TYPE_MASK, path.dirname(full));
  }

  /** @param {string} match */
  function isExcluded(match) {
    return typeof exclude === "function" ? exclude(describe(match)) : exclude?.some((pattern) => matchesGlob(match, pattern));
  }

  /** @param {string} folder @param {string[]} segments @returns {Generator<string>} */
  function* search(folder, segments) {
    if (segments.length === 0) return yield folder;
    const [segment, ...rest] = segments;
    if (!/[*?[(]/.test(segment)) {
      // An empty segment, at the end of a pattern, matches only a folder.
      const exists = fs.lstat(`${path.resolve(root, folder)}/${segment}`, { throwIfNoEntry: false });
      const match = path.join(folder, segment);
      if (exists && !isExcluded(match)) yield* search(match, rest);
      return;
    }
    if (segment === "**") yield* search(folder, rest);
    for (const entry of entriesOf(path.resolve(root, folder))) {
      const match = path.join(folder, entry.name);
      if (!matchesSegment(entry.name, segment === "**" ? "*" : segment) || isExcluded(match)) continue;
      if (segment !== "**") yield* search(match, rest);
      else if (entry.isDirectory()) yield* search(match, segments);
      else if (rest.length === 0) yield match;
    }
  }

  const seen = new Set();
  for (const pattern of [patterns].flat()) {
    validateString(pattern, "patterns");
    for (const choice of expandBraces(pattern)) {
      for (const match of search(choice[0] === "/" ? "/" : ".", choice.split(/\/+/))) {
        if (!seen.has(match)) yield describe(match);
        seen.add(match);
      }
    }
  }
};
