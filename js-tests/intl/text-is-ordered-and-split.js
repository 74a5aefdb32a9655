const sorted = (words, locale, options) => words.split(" ").sort(new Intl.Collator(locale, options).compare).join(" ");

assertEquals("adam Łukasz Mia Zoë", sorted("Zoë Łukasz Mia adam", "en"));
assertEquals("ä b z", sorted("z ä b", "de"));
assertEquals("b z ä", sorted("z ä b", "sv"));
assertEquals("nz ña", sorted("ña nz", "es"));
assertEquals("cz h ch", sorted("ch h cz", "cs"));
assertEquals("Müller Muffin", sorted("Muffin Müller", "de-u-co-phonebk"));
assertEquals("a A b", sorted("b A a", "en"));
assertEquals("A a b", sorted("b a A", "en", { caseFirst: "upper" }));
assertEquals("a2 a10", sorted("a10 a2", "en", { numeric: true }));
assertEquals(0, "a-b".localeCompare("ab", "en", { ignorePunctuation: true }));
assertEquals(0, "a\u0001b".localeCompare("ab", "en"));
assertEquals(-1, "resume".localeCompare("résumé", "en"));

// Optimized code calls a form that takes only strings.
const compare = (left, right) => left.localeCompare(right);
for (let round = 0; round < 200; round++) assertEquals(-1, compare("a".repeat(20) + round, "B"));
assertEquals(1, compare("b", { toString: () => "A" }));

assertEquals("İ", "i".toLocaleUpperCase("tr"));
assertEquals("ı", "I".toLocaleLowerCase(["tr", "en"]));
assertEquals("I", "i".toLocaleUpperCase("en"));

function segments(text, granularity) {
  return Array.from(new Intl.Segmenter("en", { granularity }).segment(text), (it) => it.segment);
}
assertEquals(["e\u0301", "🇩🇪", "👨\u200d👩\u200d👧"], segments("e\u0301🇩🇪👨\u200d👩\u200d👧", "grapheme"));
assertEquals(["It's", " ", "3.5", ",", "今日", "は"], segments("It's 3.5,今日は", "word"));
assertEquals(["One. ", "Two?"], segments("One. Two?", "sentence"));
// Boundaries are found in batches.
assertEquals(Array(100).fill("🇩🇪"), segments("🇩🇪".repeat(100), "grapheme"));
assertEquals(297, new Intl.Segmenter("en", { granularity: "word" }).segment("ab ".repeat(100)).containing(298).index);
