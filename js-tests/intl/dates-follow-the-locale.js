const date = new Date(Date.UTC(2024, 0, 5, 15, 4, 9, 120));
const format = (locale, options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options }).format(date);

assertEquals("5.1.2024", format("de"));
assertEquals("05/01/2024", format("fr"));
assertEquals("5. Jan. 2024", format("de", { year: "numeric", month: "short", day: "numeric" }));
assertEquals("2024年1月5日金曜日", format("ja", { dateStyle: "full" }));
assertEquals("январь", format("ru", { month: "long" }));
assertEquals("5 января", format("ru", { month: "long", day: "numeric" }));
assertEquals("January 5, 2024 at 3:04 PM", format("en", { dateStyle: "long", timeStyle: "short" }));
assertEquals("15:04", format("en", { timeStyle: "short", hour12: false }));
assertEquals("04:09.12", format("en", { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 }));
assertEquals("3 in the afternoon", format("en", { hour: "numeric", dayPeriod: "short" }));
assertEquals("2024 (day: 5)", format("en", { year: "numeric", day: "numeric" }));

assertEquals("05.01.2024 н. э.", format("ru", { era: "short", year: "numeric", month: "numeric", day: "numeric" }));
assertEquals("5/1/2567", format("th"));
assertEquals("令和6年1月5日", format("ja-u-ca-japanese", { dateStyle: "long" }));
assertEquals("24 Tevet 5784", format("en", { calendar: "hebrew" }));
assertEquals("כ״ד בטבת תשפ״ד", format("he", { calendar: "hebrew", dateStyle: "long" }));
assertEquals("1 BC", new Date("0000-06-01").toLocaleDateString("en", { era: "short", year: "numeric" }));

function zoneName(timeZone, timeZoneName, locale = "en", time = date) {
  return new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }).formatToParts(time).at(-1).value;
}
assertEquals("EST", zoneName("America/New_York", "short"));
assertEquals("Eastern Daylight Time", zoneName("America/New_York", "long", "en", Date.UTC(2024, 6)));
assertEquals("Eastern Time", zoneName("America/New_York", "longGeneric"));
assertEquals("GMT-5", zoneName("America/New_York", "short", "en-GB"));
assertEquals("Irish Standard Time", zoneName("Europe/Dublin", "long", "en", Date.UTC(2024, 6)));
assertEquals("GMT+05:45", zoneName("+0545", "longOffset"));
assertEquals("UTC\u22125", zoneName("America/New_York", "shortOffset", "fr"));

const days = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });
assertEquals("Jan 5\u2009–\u20098, 2024", days.formatRange(date, Date.UTC(2024, 0, 8)));
assertEquals("Jan 5, 2024", days.formatRange(date, date.getTime() + 1000));
assertEquals(
  ["shared", "startRange", "endRange", "shared"],
  days.formatRangeToParts(date, Date.UTC(2024, 0, 8)).flatMap((part) => (part.type === "literal" ? [] : part.source)),
);

assertEquals("5.1.2024", Temporal.PlainDate.from("2024-01-05").toLocaleString("de"));
const inTokyo = date.toTemporalInstant().toZonedDateTimeISO("Asia/Tokyo");
assertEquals("1/6/2024, 12:04:09 AM GMT+9", inTokyo.toLocaleString("en"));
assertThrows(() => days.format(Temporal.PlainTime.from("12:00")), TypeError);
assertEquals("Invalid Date", new Date(NaN).toLocaleString("de"));
