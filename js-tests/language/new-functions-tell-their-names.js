// A new function's `name` and `length` are read without giving it its properties.

const describe = (f) => `${f.name}/${f.length}`;
for (let i = 0; i < 2000; i++) {
  const pair = (a, b) => a + b + i;
  const computed = { [`key${i}`]() {} }[`key${i}`];
  const renamed = Object.defineProperty(() => i, "name", { value: "other" });
  const nameless = (_) => i;
  delete nameless.name;
  class Named {
    static name = "own";
  }
  pair.extra = 1;
  assertEquals(
    ["pair/2", `key${i}/0`, "other/0", "/1", "own/0", "bound pair/1"],
    [pair, computed, renamed, nameless, Named, pair.bind(null, 1)].map(describe),
  );
  assertEquals(["length", "name", "extra"], Object.getOwnPropertyNames(pair));
}
assertEquals(["() => 'e'", "() => 'é€'"], [() => 'e', () => 'é€'].map(String));
