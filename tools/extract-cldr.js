// Prints crates/intl/build/cldr.txt: the facts of CLDR that ECMA-402 needs and ICU4X's compiled data leaves out.
// docs/intl.md says how to run it. A line names a table and a locale, then has its `key=value`s, with tabs between.
// A key that starts with `*` has a long, a short and a narrow value, and an empty one repeats the one before it.

/** @typedef {Record<string, string>} Bundle */

const packages = String(Reflect.get(globalThis, "arguments")[0]);

const STYLES = ["full", "long", "medium", "short"];
const WIDTHS = ["long", "short", "narrow"];
const PLURALS = ["zero", "one", "two", "few", "many", "other"];

/** The units that ICU4X has no names for. */
const UNITS = `bit byte kilobit kilobyte megabit megabyte gigabit gigabyte terabit terabyte petabyte celsius fahrenheit
  degree percent kilometer-per-hour meter-per-second mile-per-hour mile-per-gallon liter-per-kilometer`.split(/\s+/);

/** The units that have a form of their own after "per". */
const DIVISORS = `second minute hour day week month year centimeter meter kilometer inch foot gram kilogram ounce pound
  liter gallon`.split(/\s+/);

/** CLDR's names of the fields, where they differ from ECMA-402's. */
const FIELDS = {
  ...{ era: "era", year: "year", quarter: "quarter", month: "month", weekOfYear: "week", weekday: "weekday" },
  ...{ day: "day", dayPeriod: "dayperiod", hour: "hour", minute: "minute", second: "second", timeZoneName: "zone" },
};

/** @type {Bundle} */
const CALENDAR_IDS = { gregorian: "gregory", "ethiopic-amete-alem": "ethioaa" };

/**
 * @param {string} path
 * @returns {any}
 */
function json(path) {
  return JSON.parse(read(`${packages}/cldr-${path}.json`));
}

/** @param {string} name */
function supplemental(name) {
  return json(`core/supplemental/${name}`).supplemental;
}

/**
 * @param {string} name The package.
 * @param {string} locale
 * @param {string} file
 */
function main(name, locale, file) {
  return json(`${name}-full/main/${locale}/${file}`).main[locale];
}

/** @type {string[]} */
const available = json("core/availableLocales").availableLocales.full;
const parents = supplemental("parentLocales").parentLocales.parentLocale;
const dayPeriodRules = supplemental("dayPeriods").dayPeriodRuleSet;

/**
 * @param {string} locale
 * @returns {string}
 */
function parentOf(locale) {
  const parent = parents[locale] ?? (locale.includes("-") ? locale.replace(/-[^-]+$/, "") : "und");
  return available.includes(parent) ? parent : parentOf(parent);
}

/** @param {string[]} values The long, the short and the narrow one. */
function widths(values) {
  return values.map((value, index) => (value === values[index - 1] ? "" : value)).join("¦");
}

/** @param {Record<string, string | {_value: string}>} patterns */
function styles(patterns) {
  return STYLES.map((style) => patterns[style]).map((it) => (typeof it === "string" ? it : it._value)).join("|");
}

/**
 * The parts of the day, each as its first hour and its name.
 * @param {string} locale
 * @param {Bundle} names
 */
function dayPeriods(locale, names) {
  /** @type {Record<string, {_from?: string}>} */
  const rules = dayPeriodRules[locale] ?? dayPeriodRules[locale.split("-")[0]] ?? {};
  const periods = Object.entries(rules).filter(([name, rule]) => rule._from && names[name] && /\d$/.test(name));
  const starts = periods.map(([name, rule]) => `${rule._from?.slice(0, 2)}${names[name]}`);
  return starts.sort().join("|");
}

/**
 * @param {string} locale
 * @returns {Record<string, Bundle>}
 */
function dateTables(locale) {
  const calendar = main("dates", locale, "ca-gregorian").dates.calendars.gregorian;
  const { availableFormats, appendItems } = calendar.dateTimeFormats;
  const periods = ["wide", "abbreviated", "narrow"].map((width) => calendar.dayPeriods.format[width]);
  /** @type {Bundle} */
  const dates = {
    "time-styles": styles(calendar.timeFormats),
    glue: styles(calendar["dateTimeFormats-atTime"].standard),
    "range-glue": calendar.dateTimeFormats.medium,
    "*parts-of-day": widths(periods.map((names) => dayPeriods(locale, names))),
  };
  for (const [field, pattern] of Object.entries(appendItems)) {
    if (field !== "Quarter" && field !== "Week") dates[`append/${field}`] = pattern;
  }
  /** @type {Bundle} */
  const gregory = { "date-styles": styles(calendar.dateFormats) };
  for (const [skeleton, pattern] of Object.entries(availableFormats)) {
    if (!/^[GyMEdBhHmsvz]+$/.test(skeleton) || typeof pattern !== "string") continue;
    (/[hHms]/.test(skeleton) ? dates : gregory)[`f/${skeleton}`] = pattern;
  }
  return { dates, gregory };
}

/**
 * @param {string} locale
 * @returns {Bundle}
 */
function numberTable(locale) {
  const { numbers } = main("numbers", locale, "numbers");
  const system = numbers.defaultNumberingSystem;
  const symbols = numbers[`symbols-numberSystem-${system}`];
  /** @type {Bundle} */
  const bundle = {
    exponent: symbols.exponential,
    nan: symbols.nan,
    range: numbers[`miscPatterns-numberSystem-${system}`].range,
    "currency-separators": `${symbols.currencyDecimal ?? ""}|${symbols.currencyGroup ?? ""}`,
  };
  if (symbols.percentSign.includes("٪")) {
    const { standard } = numbers[`percentFormats-numberSystem-${system}`];
    const pattern = standard.split(";")[0].replace(/[#,0]+/, "{0}").replace("%", symbols.percentSign);
    bundle[`percent/${system}`] = `${pattern}|{1}${pattern}`;
  }
  // ICU4X cannot say that a locale has no symbol where its parent has one, as Spanish has none for the pound.
  for (const [code, currency] of Object.entries(main("numbers", locale, "currencies").numbers.currencies)) {
    bundle[`s/${code}`] = currency.symbol === code ? "" : (currency.symbol ?? "");
    bundle[`n/${code}`] = currency["symbol-alt-narrow"] ?? "";
  }
  return bundle;
}

/**
 * The signs of a positive and a negative offset from UTC, as patterns.
 * @param {string} locale
 * @returns {Bundle}
 */
function zoneTable(locale) {
  const { hourFormat } = main("dates", locale, "timeZoneNames").dates.timeZoneNames;
  return { signs: hourFormat.replace(/H+[^m]*mm/g, "{0}").replace(";", "|") };
}

/**
 * @param {string} locale
 * @returns {Bundle}
 */
function unitTable(locale) {
  const { units } = main("units", locale, "units");
  /** @type {(unit: string) => Bundle[]} */
  const inWidths = (unit) => {
    const key = Object.keys(units.long).find((name) => name.replace(/^\w+-/, "") === unit);
    return WIDTHS.map((width) => units[width][String(key)] ?? {});
  };
  /** @type {(forms: Bundle) => string} */
  const plurals = (forms) => {
    const other = forms["unitPattern-count-other"];
    const list = PLURALS.map((count) => forms[`unitPattern-count-${count}`] ?? other);
    if (list.every((form) => form === other)) return other;
    return list.map((form, index) => (form !== other || PLURALS[index] === "other" ? form : "")).join("|");
  };
  return Object.fromEntries([
    ...UNITS.map((unit) => [`*${unit}`, widths(inWidths(unit).map(plurals))]),
    ...DIVISORS.map((unit) => [`*per-${unit}`, widths(inWidths(unit).map((forms) => forms.perUnitPattern ?? ""))]),
  ]);
}

/**
 * @param {string} locale
 * @returns {Bundle}
 */
function fieldTable(locale) {
  const { fields } = main("dates", locale, "dateFields").dates;
  /** @type {Bundle} */
  const bundle = {};
  for (const [field, key] of Object.entries(FIELDS)) {
    bundle[`*${field}`] = widths(["", "-short", "-narrow"].map((suffix) => fields[key + suffix].displayName));
  }
  if (d8.file.exists(`${packages}/cldr-localenames-full/main/${locale}/localeDisplayNames.json`)) {
    const names = main("localenames", locale, "localeDisplayNames").localeDisplayNames.types?.calendar ?? {};
    for (const [id, name] of Object.entries(names)) {
      if (id !== "core" && !id.includes("-alt-") && name !== id) bundle[`calendar/${CALENDAR_IDS[id] ?? id}`] = name;
    }
  }
  return bundle;
}

/** What belongs to no language: digits, the customs of regions, and the old names of extensions' values. */
function commonTable() {
  /** @type {Bundle} */
  const bundle = {};
  for (const [name, system] of Object.entries(supplemental("numberingSystems").numberingSystems)) {
    if (system._digits) bundle[`digits/${name}`] = system._digits;
  }
  for (const [region, hours] of Object.entries(supplemental("timeData").timeData)) {
    if (hours._preferred !== "H" || region.includes("-")) bundle[`hours/${region}`] = hours._preferred;
  }
  for (const [region, list] of Object.entries(supplemental("calendarPreferenceData").calendarPreferenceData)) {
    bundle[`calendars/${region}`] = list.map((/** @type {string} */ id) => CALENDAR_IDS[id] ?? id).join("|");
  }
  for (const file of ["calendar", "collation", "measure", "timezone", "transform"]) {
    for (const keys of Object.values(json(`bcp47/bcp47/${file}`).keyword)) {
      for (const [key, values] of Object.entries(keys)) addAliases(bundle, key, values);
    }
  }
  return bundle;
}

/**
 * @param {Bundle} bundle
 * @param {string} key
 * @param {Record<string, {_alias?: string, _preferred?: string}>} values
 */
function addAliases(bundle, key, values) {
  for (const [value, { _alias: aliases, _preferred: preferred }] of Object.entries(values)) {
    const oldNames = preferred ? [value] : (aliases?.toLowerCase().split(" ") ?? []);
    for (const old of oldNames) {
      const isCurrent = old in values && !values[old]._preferred;
      if (/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/.test(old) && !isCurrent) bundle[`alias/${key}/${old}`] = preferred ?? value;
    }
  }
}

/** @type {Map<string, Record<string, Bundle>>} */
const cache = new Map();

/** @param {string} locale */
function tablesOf(locale) {
  const tables = cache.get(locale) ?? {
    ...dateTables(locale),
    numbers: numberTable(locale),
    units: unitTable(locale),
    fields: fieldTable(locale),
    zones: zoneTable(locale),
  };
  cache.set(locale, tables);
  return tables;
}

/**
 * @param {string} name
 * @param {Bundle} bundle
 * @param {Bundle} inherited
 */
function printBundle(name, bundle, inherited) {
  const own = Object.entries(bundle).filter(([key, value]) => value !== (inherited[key] ?? ""));
  if (own.length > 0) print([name, ...own.map((entry) => entry.join("="))].join("\t"));
}

const { version } = json("core/package");
print(`# From Unicode CLDR ${version}, under the terms in LICENSE-UNICODE. Written by tools/extract-cldr.js.`);
printBundle("common/und", commonTable(), {});
// ICU4X has the locales that CLDR gives a level of coverage.
const covered = json("core/coverageLevels").effectiveCoverageLevels;
for (const locale of new Set(["und", ...available.filter((it) => it in covered)])) {
  for (const [table, bundle] of Object.entries(tablesOf(locale))) {
    printBundle(`${table}/${locale}`, bundle, locale === "und" ? {} : tablesOf(parentOf(locale))[table]);
  }
}
