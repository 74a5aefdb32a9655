// Inputs for the jobs: real files of the installed packages, and seeded records.

/**
 * The text of a file under `node_modules`.
 * @param {string} path
 * @returns {string}
 */
export const packageFile = (path) => read(path);

/**
 * A generator of integers below its argument.
 * @param {number} seed
 * @returns {(limit: number) => number}
 */
export function seeded(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

const SYLLABLES = "ka lo mi ne ru sa te vo wi za bor chen dal fis gur".split(" ");

/**
 * @param {(limit: number) => number} next
 * @param {number} count
 * @returns {string}
 */
export function words(next, count) {
  const word = () => Array.from({ length: 1 + next(3) }, () => SYLLABLES[next(SYLLABLES.length)]).join("");
  return Array.from({ length: count }, word).join(" ");
}

/**
 * Orders, as a shop's database might have them.
 * @param {number} count
 */
export function orders(count) {
  const next = seeded(7);
  return Array.from({ length: count }, (_, id) => ({
    id,
    customer: { name: words(next, 2), email: `${words(next, 1)}${id}@example.com`, vip: next(5) === 0 },
    status: ["open", "paid", "shipped", "returned"][next(4)],
    placed: new Date(1.6e12 + next(1e6) * 1e5).toISOString(),
    note: words(next, 3 + next(10)),
    lines: Array.from({ length: 1 + next(4) }, () => ({
      sku: `S-${next(500)}`,
      quantity: 1 + next(9),
      price: next(20000) / 100,
    })),
  }));
}

/**
 * @param {string} text
 * @returns {Uint8Array}
 */
export const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
