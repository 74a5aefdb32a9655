assertEquals(["he-IL", "en-u-ca-islamic-civil"], Intl.getCanonicalLocales(["IW-il", "en-u-ca-islamicc", "he-IL"]));
assertEquals("zh-Hant-TW", new Intl.Locale("zh-TW").maximize().toString());
assertEquals(["de-AT", "nb"], Intl.NumberFormat.supportedLocalesOf(["tlh", "de-AT", "nb"]));

// Only what is in effect is reported.
const resolved = new Intl.NumberFormat(["tlh", "de-u-nu-bogus-ca-hebrew"]).resolvedOptions();
assertEquals(["de", "latn"], [resolved.locale, resolved.numberingSystem]);
assertEquals("default", new Intl.Collator("en", { collation: "phonebk" }).resolvedOptions().collation);

assertThrows(() => (1).toLocaleString("en_US"), RangeError);
assertThrows(() => new Intl.DateTimeFormat("en", { timeZone: "Mars/Olympus" }), RangeError);
assertThrows(() => new Intl.NumberFormat("en", { style: "currency" }), TypeError);

for (const calendar of Intl.supportedValuesOf("calendar")) {
  const format = new Intl.DateTimeFormat("en", { calendar, dateStyle: "full", timeStyle: "full", timeZone: "UTC" });
  assertEquals(calendar, format.resolvedOptions().calendar);
  for (const time of [-8.64e15, 8.64e15]) assertContains("12:00:00 AM Coordinated Universal Time", format.format(time));
}

// A language of five to eight letters is well-formed, and has no data.
assertEquals(new Date(0).toLocaleString(undefined, { month: "long" }), new Date(0).toLocaleString("default", { month: "long" }));
assertEquals("de", new Intl.Collator(["generic", "de"]).resolvedOptions().locale);
assertEquals(["default-US", "generic"], Intl.getCanonicalLocales(["DEFAULT-us", "generic", "Generic"]));
assertThrows(() => Intl.getCanonicalLocales("default-"), RangeError);
