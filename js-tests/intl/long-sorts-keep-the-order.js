// A collator takes a quicker way after its first two thousand comparisons. Its order stays the same.
const LOCALES = "sv da cs sk hu pl tr lt hr es-u-co-trad de-u-co-phonebk fr-CA is et vi cy ja ru".split(" ");
const PIECES = [..."aAcChHdzZvwyiIıİlLnNsß1 -'åäÄöøéñłčžþ", "aa", "ch", "cs", "dzs", "dž", "ll", "a\u030A", "z\u030C"];
let seed = 7;
const piece = () => PIECES[(seed = (seed * 48271) % 0x7fffffff) % PIECES.length];
const pairs = Array.from({ length: 1500 }, (_, index) => {
  const start = index % 2 ? piece() : "";
  return [start + piece() + piece(), start + piece() + piece()];
});

for (const locale of LOCALES) {
  const { compare } = new Intl.Collator(locale, { numeric: locale === "pl" });
  const orders = () => pairs.map(([left, right]) => compare(left, right));
  const first = orders();
  orders();
  assertEquals(first, orders(), locale);
}
