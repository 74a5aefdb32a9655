const format = (value, locale, options) => new Intl.NumberFormat(locale, options).format(value);
const money = (value, locale, currency, options) => format(value, locale, { style: "currency", currency, ...options });

assertEquals("1,23,45,678.9", format(12345678.9, "en-IN"));
assertEquals("1234", format(1234, "es"));
assertEquals("1.234", format(1234, "es", { useGrouping: true }));
assertEquals("١٬٢٣٤٫٥", format(1234.5, "ar-EG"));
assertEquals("一,二三四", format(1234, "zh-u-nu-hanidec"));
assertEquals("-0", format(-0, "en"));
assertEquals("-∞", format(-Infinity, "en"));

assertEquals("1.234,50\u00a0€", money(1234.5, "de", "EUR"));
assertEquals("¥1,235", money(1234.5, "en", "JPY"));
assertEquals("CHF\u00a05.00", money(5, "en", "chf"));
assertEquals("($5.00)", money(-5, "en", "USD", { currencySign: "accounting" }));
assertEquals("1 euro", money(1, "en", "EUR", { currencyDisplay: "name", minimumFractionDigits: 0 }));
// Spanish has no symbol for the pound, though the root locale has one.
assertEquals("5,00\u00a0GBP", money(5, "es", "GBP"));

assertEquals("1M", format(999999, "en", { notation: "compact" }));
assertEquals("1.2万", format(12345, "ja", { notation: "compact" }));
assertEquals("mille", format(1000, "fr", { notation: "compact", compactDisplay: "long" }));
assertEquals("12.3E-6", format(0.0000123, "en", { notation: "engineering" }));
assertEquals("2 километра", format(2, "ru", { style: "unit", unit: "kilometer", unitDisplay: "long" }));
assertEquals("3 MB/s", format(3, "en", { style: "unit", unit: "megabyte-per-second" }));

assertEquals("1.25", format(1.234, "en", { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5 }));
assertEquals("2", format(2.5, "en", { maximumFractionDigits: 0, roundingMode: "halfEven" }));
assertEquals("1.01", format(1.005, "en", { maximumFractionDigits: 2 }));
assertEquals("9,007,199,254,740,993.5", format("9007199254740993.5", "en"));
assertEquals(40001 + 13333, (10n ** 40000n).toLocaleString("en").length);

const euros = new Intl.NumberFormat("de", { style: "currency", currency: "EUR", maximumFractionDigits: 0 });
assertEquals("3–5\u00a0€", euros.formatRange(3, 5));
assertEquals("≈3\u00a0€", euros.formatRange(2.9, 3.1));
assertEquals(
  ["minusSign", "integer", "group", "integer", "literal", "currency"],
  euros.formatToParts(-1234).map((part) => part.type),
);
assertEquals("1,5,2,5", [1.5, 2.5].toLocaleString("de"));
