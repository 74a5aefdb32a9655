// The shortest edit between two lists, by Myers's algorithm.

const { typeError } = require("internal/validators");

/** @typedef {[1 | 0 | -1, string]} Edit An item of the first list alone, of both, or of the second alone. */

/** Beyond this many edits, the search would take too much memory, and the lists are taken to have nothing in common. */
const MOST_EDITS = 4000;

/**
 * @param {ArrayLike<string>} first @param {ArrayLike<string>} second
 * @param {(left: string, right: string) => boolean} same
 * @returns {Edit[]}
 */
function edits(first, second, same) {
  // Row `d` has, for each diagonal from `-d` to `d` in steps of two, how far along `first` that many edits can get.
  /** @type {Int32Array[]} */
  const rows = [];
  /** Whether the best way to this place takes an item of `second`. @param {number} d @param {number} place */
  const comesFromSecond = (d, place) => place === 0 || (place < d && rows[d - 1][place - 1] < rows[d - 1][place]);

  /** @param {number} depth @param {number} end */
  function trace(depth, end) {
    /** @type {Edit[]} */
    const path = [];
    let x = first.length;
    for (let d = depth, place = end; d >= 0; d--) {
      const fromSecond = d > 0 && comesFromSecond(d, place);
      const start = d === 0 ? 0 : fromSecond ? rows[d - 1][place] : rows[d - 1][place - 1] + 1;
      while (x > start) path.push([0, first[--x]]);
      if (fromSecond) {
        path.push([-1, second[x - (2 * place - d) - 1]]);
      } else if (d > 0) {
        path.push([1, first[--x]]);
        place--;
      }
    }
    return path.reverse();
  }

  for (let d = 0; d <= MOST_EDITS; d++) {
    const row = (rows[d] = new Int32Array(d + 1));
    for (let place = 0; place <= d; place++) {
      let x = d === 0 ? 0 : comesFromSecond(d, place) ? rows[d - 1][place] : rows[d - 1][place - 1] + 1;
      let y = x - (2 * place - d);
      for (; x < first.length && y < second.length && same(first[x], second[y]); y++) x++;
      row[place] = x;
      if (x >= first.length && y >= second.length) return trace(d, place);
    }
  }
  /** @param {ArrayLike<string>} items @param {1 | -1} side @returns {Edit[]} */
  const all = (items, side) => Array.from(items, (item) => [side, item]);
  return all(first, 1).concat(all(second, -1));
}

/** `util.diff`. @param {string | string[]} actual @param {string | string[]} expected */
function diff(actual, expected) {
  if (actual === expected) return [];
  for (const [name, value] of Object.entries({ actual, expected })) {
    if (typeof value !== "string" && !Array.isArray(value)) throw typeError(name, "string", value);
  }
  return edits(actual, expected, Object.is);
}

module.exports = { edits, diff };
