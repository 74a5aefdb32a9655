// Prints a table of everyday formats in twelve major locales, one cell to a line. tools/compare-intl runs it.

const LOCALES = "en-US en-GB de-DE fr-FR es-ES pt-BR ru-RU ja-JP zh-CN ko-KR hi-IN ar-EG".split(" ");

const DATES = [Date.UTC(2024, 0, 5, 15, 4, 9), Date.UTC(1999, 6, 24, 0, 30, 0)];
const NUMBERS = [0, -1.5, 1234.567, 987654321];
const NAMES = "Zoë zebra Łukasz Émile adam Ödön Ñu Olga Иван ёж 李 あい 김 item10 item2".split(" ");

/** @type {Intl.DateTimeFormatOptions[]} */
const DATE_OPTIONS = [
  {},
  ...(/** @type {const} */ (["full", "long", "medium", "short"])).flatMap((style) => [
    { dateStyle: style },
    { timeStyle: style },
    { dateStyle: style, timeStyle: /** @type {const} */ ("short") },
  ]),
  { year: "numeric", month: "long", day: "numeric" },
  { year: "numeric", month: "short", day: "numeric" },
  { year: "numeric", month: "2-digit", day: "2-digit" },
  { year: "2-digit", month: "numeric", day: "numeric" },
  { weekday: "long", year: "numeric", month: "long", day: "numeric" },
  { weekday: "short", month: "short", day: "numeric" },
  { year: "numeric", month: "long" },
  { month: "short", day: "numeric" },
  { month: "long" },
  { weekday: "long" },
  { era: "short", year: "numeric" },
  { hour: "numeric" },
  { hour: "numeric", minute: "2-digit" },
  { hour: "2-digit", minute: "2-digit", hour12: true },
  { hour: "2-digit", minute: "2-digit", second: "2-digit", hour12: false },
  { weekday: "short", hour: "numeric", minute: "numeric" },
  { hour: "numeric", minute: "numeric", timeZoneName: "short" },
  { hour: "numeric", minute: "numeric", timeZoneName: "long" },
  { year: "numeric", month: "numeric", day: "numeric", hour: "numeric", minute: "numeric", second: "numeric" },
  { year: "numeric", month: "long", day: "numeric", hour: "numeric", minute: "numeric" },
];

/** @type {Intl.NumberFormatOptions[]} */
const NUMBER_OPTIONS = [
  {},
  { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  ...["USD", "EUR", "JPY", "GBP", "INR"].map((currency) => ({ style: /** @type {const} */ ("currency"), currency })),
  { style: "currency", currency: "USD", currencyDisplay: "name" },
  { style: "currency", currency: "USD", currencySign: "accounting" },
  { style: "currency", currency: "EUR", notation: "compact" },
  { style: "percent" },
  { notation: "compact" },
  { notation: "compact", compactDisplay: "long" },
  { notation: "scientific" },
  { style: "unit", unit: "megabyte" },
  { style: "unit", unit: "kilometer-per-hour", unitDisplay: "long" },
];

/**
 * @param {string} locale
 * @param {unknown} what
 * @param {string} text
 */
function cell(locale, what, text) {
  console.log(`${locale} ${JSON.stringify(what)} ${JSON.stringify(text)}`);
}

/** @param {string} locale */
function printDates(locale) {
  for (const options of DATE_OPTIONS) {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "America/New_York" });
    for (const date of DATES) cell(locale, options, format.format(date));
  }
  const ranges = new Intl.DateTimeFormat(locale, { year: "numeric", month: "short", day: "numeric", timeZone: "UTC" });
  for (const days of [3, 40]) cell(locale, "range", ranges.formatRange(DATES[0], DATES[0] + days * 864e5));
}

/** @param {string} locale */
function printNumbers(locale) {
  for (const options of NUMBER_OPTIONS) {
    for (const number of NUMBERS) cell(locale, options, number.toLocaleString(locale, options));
  }
}

/** @param {string} locale */
function printWords(locale) {
  for (const numeric of /** @type {const} */ (["always", "auto"])) {
    const format = new Intl.RelativeTimeFormat(locale, { numeric });
    for (const unit of /** @type {const} */ (["minute", "day", "month"])) {
      for (const value of [-1, 2, -5]) cell(locale, [numeric, value, unit], format.format(value, unit));
    }
  }
  for (const type of /** @type {const} */ (["conjunction", "disjunction", "unit"])) {
    const format = new Intl.ListFormat(locale, { type });
    for (const length of [2, 4]) cell(locale, type, format.format(NAMES.slice(0, length)));
  }
  for (const numeric of [false, true]) {
    cell(locale, { numeric }, NAMES.toSorted(new Intl.Collator(locale, { numeric }).compare).join(" "));
  }
}

for (const locale of LOCALES) {
  printDates(locale);
  printNumbers(locale);
  printWords(locale);
}
