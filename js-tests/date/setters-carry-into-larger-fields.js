const date = new Date(2024, 0, 31, 12);
date.setMonth(1);
assertEquals([2024, 2, 2, 12], [date.getFullYear(), date.getMonth(), date.getDate(), date.getHours()]);
date.setHours(-12, 61);
assertEquals([2, 1, 13, 1], [date.getMonth(), date.getDate(), date.getHours(), date.getMinutes()]);

// Only a year revives an invalid date.
date.setTime(NaN);
assertEquals(NaN, date.getHours());
assertEquals(NaN, date.setUTCMonth(1));
assertEquals(Date.UTC(2000, 0, 1), date.setUTCFullYear(2000));

// The date is read before the argument is converted.
assertEquals(Date.UTC(2000, 0, 5), date.setUTCDate({ valueOf: () => (date.setTime(0), 5) }));

// The local day is read again after each change.
{
  const date = new Date(2020, 0, 31);
  const day = () => [date.getFullYear(), date.getMonth(), date.getDate()];
  assertEquals([2020, 0, 31], day());
  date.setHours(24);
  assertEquals([2020, 1, 1], day());
  date.setTime(NaN);
  assertEquals([NaN, NaN, NaN], day());
  date.setFullYear(-271820);
  assertEquals([-271820, 0, 1], day());
}
