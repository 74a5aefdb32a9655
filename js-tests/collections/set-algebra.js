// The Set methods take anything set-like, and order their result by whichever side they walk.
const set = (text) => new Set(text);
const like = (text) => ({ size: text.length, has: (item) => text.includes(item), keys: () => text[Symbol.iterator]() });
const text = (result) => [...result].join("");

for (const other of [set, like]) {
  assertEquals("abcd", text(set("abc").union(other("dc"))));
  assertEquals("cb", text(set("abc").intersection(other("cb"))));
  assertEquals("bc", text(set("abc").intersection(other("cbxy"))));
  assertEquals("ac", text(set("abc").difference(other("b"))));
  assertEquals("ac", text(set("abc").difference(other("bxyz"))));
  assertEquals("abd", text(set("abc").symmetricDifference(other("dc"))));
  assertEquals([true, false], ["abc", "ac"].map((items) => set("ab").isSubsetOf(other(items))));
  assertEquals([true, false], ["b", "c"].map((items) => set("ab").isSupersetOf(other(items))));
  assertEquals([true, false], ["cde", "b"].map((items) => set("ab").isDisjointFrom(other(items))));
}
assertThrows(() => set("a").union(["b"]), TypeError);
