// Flags: --expose-gc
// A sort keeps alive the elements that the array lets go of, and those that only a getter ever held.
const LENGTH = 60;
const make = (n) => (n % 3 ? { n, text: `item ${n}` } : n);
const rank = (value) => value.n ?? value;
const expected = Array.from({ length: LENGTH }, (_, n) => make(n));

function churn() {
  gc();
  return Array.from({ length: LENGTH }, () => make(1));
}

const emptied = Array.from({ length: LENGTH }, (_, n) => make((n * 7) % LENGTH));
emptied.sort((a, b) => {
  if (emptied.length > 0) {
    emptied.length = 0;
    churn();
  }
  return rank(a) - rank(b);
});
assertEquals(expected, emptied);

const stored = [];
const source = new Proxy({}, {
  has: () => true,
  get(_, key) {
    if (key === "length") return LENGTH + 1;
    if (Number(key) < LENGTH) return make((key * 7) % LENGTH);
    churn();
    return undefined;
  },
  set: (_, key, value) => Reflect.set(stored, key, value),
});
Array.prototype.sort.call(source, (a, b) => rank(a) - rank(b));
assertEquals([...expected, undefined], stored);
