// A warm property load notices each change that makes its cached answer wrong.

function warmLoader(object) {
  const load = new Function("object", "return object.key");
  for (let i = 0; i < 5; i++) load(object);
  return load;
}

{
  const root = { key: 1 };
  const middle = Object.create(root);
  const object = Object.create(middle);
  const load = warmLoader(object);
  for (const value of [2, 3, 4]) {
    root.key = value;
    assertEquals(value, load(object));
  }
  middle.key = "shadow";
  assertEquals("shadow", load(object));
  delete middle.key;
  assertEquals(4, load(object));
  Object.defineProperty(root, "key", { get() { return this === object; }, configurable: true });
  assertEquals(true, load(object));
  Object.setPrototypeOf(middle, null);
  assertEquals(undefined, load(object));
  Object.setPrototypeOf(middle, new Proxy({}, { get: (_, key) => key }));
  assertEquals("key", load(object));
}

{
  const table = { first: 0, key: 1, last: 2 };
  delete table.first;
  const load = warmLoader(table);
  delete table.key;
  assertEquals(undefined, load(table));
  table.key = 5;
  assertEquals(5, load(table));
}

{
  const load = warmLoader("text");
  assertEquals(undefined, load(1));
  String.prototype.key = "string";
  Object.defineProperty(Number.prototype, "key", { get() { "use strict"; return typeof this; } });
  assertEquals(["string", "number", undefined], [load(""), load(1), load(true)]);
  assertThrows(() => load(null), TypeError);
}

{
  const prototypes = Array.from({ length: 12 }, (_, key) => ({ key }));
  const objects = prototypes.map((prototype) => Object.create(prototype));
  const load = warmLoader({});
  assertEquals([...prototypes.keys()], objects.map(load));
  prototypes[9].key = "changed";
  assertEquals("changed", load(objects[9]));
}

{
  globalThis.key = 1;
  const load = warmLoader(globalThis);
  globalThis.key = 2;
  assertEquals(2, load(globalThis));
  delete globalThis.key;
  assertEquals(undefined, load(globalThis));
}
