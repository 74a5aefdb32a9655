// Formatters are cached, by what their options say each time that they are read.
const options = { maximumFractionDigits: 0 };
for (let round = 0; round < 2; round++) {
  // More kinds than a cache holds.
  for (let digits = 1; digits < 100; digits++) {
    options.minimumFractionDigits = options.maximumFractionDigits = digits;
    assertEquals("1." + "0".repeat(digits), (1).toLocaleString("en", options));
    assertEquals("1," + "0".repeat(digits), (1).toLocaleString("de", options));
  }
  assertEquals(["1.5", "1,5", "1.5"], ["en", "de", "en"].map((locale) => (1.5).toLocaleString(locale)));
}

let reads = 0;
const counting = {
  get numeric() {
    // A getter may use the caches too.
    (1).toLocaleString("fr");
    return ++reads === 1;
  },
};
assertEquals([1, -1], [0, 1].map(() => "10".localeCompare("9", "en", counting)));

const date = new Date(2024, 0, 5, 15);
assertEquals("1/5/2024", date.toLocaleDateString("en"));
assertEquals("3:00:00 PM", date.toLocaleTimeString("en"));
assertEquals("1/5/2024, 3:00:00 PM", date.toLocaleString("en"));
