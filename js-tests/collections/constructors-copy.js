// A collection made from another is independent of it, and takes just what the other's iterator would give.
for (const size of [3, 40]) {
  const original = new Map(Array.from({ length: size }, (_, i) => [`k${i}`, i]));
  original.delete("k0");
  const copy = new Map(original).set("new", 1);
  original.clear();
  assertEquals([size, 2, "k1", "new"], [copy.size, copy.get("k2"), [...copy.keys()][0], [...copy.keys()].at(-1)]);
}

const letters = new Set("abc");
const whole = letters.values();
assertEquals(["a", "b", "c"], [...new Set(whole)]);
assertTrue(whole.next().done);

const started = letters.values();
started.next();
assertEquals(["b", "c"], [...new Set(started)]);
assertEquals([["a", "a"]], [...new Set(new Set("a").entries())]);
assertEquals([["k", "v"]], [...new Map(new Map([[1, ["k", "v"]]]).values())]);

class Upper extends Set {
  add(letter) {
    return super.add(letter.toUpperCase());
  }
}
assertEquals(["A", "B", "C"], [...new Upper(letters)]);
