assertEquals(["one", "few", "many", "other"], [1, 2, 5, 1.5].map((count) => new Intl.PluralRules("ru").select(count)));
assertEquals("few", new Intl.PluralRules("en", { type: "ordinal" }).select(23));
assertEquals("other", new Intl.PluralRules("en", { minimumFractionDigits: 1 }).select(1));

assertEquals("vor 1.000 Tagen", new Intl.RelativeTimeFormat("de").format(-1000, "days"));
assertEquals("vorgestern", new Intl.RelativeTimeFormat("de", { numeric: "auto" }).format(-2, "day"));

assertEquals("a, b, and \ud800", new Intl.ListFormat("en").format(["a", "b", "\ud800"]));
assertEquals("Ana e Inés", new Intl.ListFormat("es").format(["Ana", "Inés"]));

const nameOf = (code, locale, options) => new Intl.DisplayNames(locale, options).of(code);
assertEquals("Deutschland", nameOf("DE", "de", { type: "region" }));
assertEquals("British English", nameOf("en-GB", "en", { type: "language" }));
assertEquals("English (United Kingdom)", nameOf("en-GB", "en", { type: "language", languageDisplay: "standard" }));
assertEquals("mois", nameOf("month", "fr", { type: "dateTimeField" }));
assertEquals(undefined, nameOf("XYZ", "en", { type: "currency", fallback: "none" }));

const duration = { days: 1, hours: 2, seconds: 3, milliseconds: 40 };
assertEquals("1 day, 2:00:03.04", new Intl.DurationFormat("en", { style: "digital" }).format(duration));
assertEquals("2 Stunden", Temporal.Duration.from("PT2H").toLocaleString("de", { style: "long" }));
