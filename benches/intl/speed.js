// Prints the milliseconds that 100,000 of each operation take, at best of three runs. tools/compare-intl runs it.

const COUNT = 100_000;

let seed = 1;

/** @param {number} limit */
function random(limit) {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % limit;
}

/** @param {string} letters */
function names(letters) {
  return Array.from({ length: COUNT }, () => {
    const name = Array.from({ length: 4 + random(8) }, () => letters[random(letters.length)]).join("");
    return name[0].toUpperCase() + name.slice(1);
  });
}

/**
 * @template T
 * @param {T[]} values
 * @param {(value: T) => string} format
 */
function formatAll(values, format) {
  let length = 0;
  for (const value of values) length += format(value).length;
  return length;
}

const numbers = Array.from({ length: COUNT }, () => random(1e9) / 1000);
const dates = Array.from({ length: COUNT }, () => new Date(random(2e9) * 1000));
const ascii = names("abcdefghijklmnopqrstuvwxyz");
const accented = names("abcdefghijklmnopqrstuvwxyzéèäöüñłç");
const money = new Intl.NumberFormat("de-DE", { style: "currency", currency: "EUR" });
const stamps = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeStyle: "long", timeZone: "Europe/London" });

/** @type {Record<string, () => unknown>} */
const OPERATIONS = {
  "number.toLocaleString()": () => formatAll(numbers, (number) => number.toLocaleString()),
  "NumberFormat,currency": () => formatAll(numbers, money.format),
  "date.toLocaleString()": () => formatAll(dates, (date) => date.toLocaleString()),
  "DateTimeFormat,zone": () => formatAll(dates, stamps.format),
  "localeCompare,ASCII": () => ascii.toSorted((a, b) => a.localeCompare(b)),
  "localeCompare,accented": () => accented.toSorted((a, b) => a.localeCompare(b)),
  "Collator,German,accented": () => accented.toSorted(new Intl.Collator("de").compare),
  "Collator,Swedish,accented": () => accented.toSorted(new Intl.Collator("sv").compare),
};

for (const [name, operation] of Object.entries(OPERATIONS)) {
  let best = Infinity;
  for (let run = 0; run < 3; run++) {
    const start = Date.now();
    operation();
    best = Math.min(best, Date.now() - start);
  }
  console.log(`${name} ${best}`);
}
