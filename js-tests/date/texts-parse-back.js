for (const time of [0, -1000, 951782400000, 1e14, -1e14, 8.64e15 - 864e5]) {
  const date = new Date(time);
  assertEquals(time, Date.parse(date.toISOString()));
  assertEquals(time, Date.parse(date.toUTCString()));
  // Before the time zones were standardized, offsets had seconds, which the text leaves out.
  if (time >= 0) assertEquals(time, Date.parse(date.toString()));
}

assertEquals("-000001-01-01T00:00:00.000Z", new Date(Date.UTC(-1, 0)).toISOString());
assertEquals("Tue, 29 Feb 2000 00:00:00 GMT", new Date(951782400000).toUTCString());
assertEquals("3/9/2021, 12:05:07 AM", new Date(2021, 2, 9, 0, 5, 7).toLocaleString());
assertEquals("Invalid Date", new Date(8.64e15 + 1).toString());
assertThrows(() => new Date(NaN).toISOString(), RangeError);
