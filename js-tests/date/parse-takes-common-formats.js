const evening = Date.UTC(2021, 2, 9, 18, 5, 7);
for (const text of [
  "2021-03-09T18:05:07Z",
  "2021-03-09T19:35:07.0004+01:30",
  "+002021-03-09T17:05:07-0100",
  "2021-03-09 18:05:07Z",
  "2021/3/9 18:05:07 UTC",
  "03/09/21 6:05:07 pm GMT",
  "Tuesday, 09-Mar-2021 18:05:07 GMT",
  "March 9, 2021 13:05:07 EST",
  "Tue Mar 09 2021 19:05:07 GMT+0100 (some (nested) name)",
  "9 mar 2021 14:35:07 -3:30",
]) {
  assertEquals(evening, Date.parse(text), text);
}

// With no zone, only a bare ISO date is in UTC.
assertEquals(Date.UTC(2021, 2, 9), Date.parse("2021-03-09"));
assertEquals(new Date(2021, 2, 9).getTime(), Date.parse("2021-3-9"));
assertEquals(new Date(2021, 2, 9, 18, 5).getTime(), Date.parse("2021-03-09T18:05"));

for (const text of ["", "soon", "2021-13-01", "2021-03-09T24:00:01Z", "-000000-01-01", "3/9/2021 13:00 pm", "3/9/2021 x"]) {
  assertEquals(NaN, Date.parse(text), text);
}

// A comment may be long, up to the limit on a date's text.
const padded = (length) => "9 Mar 2021 18:05:07 GMT (".padEnd(length - 1, "x") + ")";
assertEquals(evening, Date.parse(padded(2 ** 20)));
assertEquals(NaN, Date.parse(padded(2 ** 20 + 1)));
assertEquals(NaN, new Date(padded(2 ** 20 + 1)).getTime());
