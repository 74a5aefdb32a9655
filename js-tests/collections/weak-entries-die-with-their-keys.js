// Flags: --expose-gc
// The stack is scanned conservatively, so a few targets may linger: most must die, and none that is held.
const COUNT = 100;
const map = new WeakMap();
const cleaned = [];
const registry = new FinalizationRegistry((held) => cleaned.push(held));

// A chain in which each key is reachable only through the entry before it.
const head = {};
for (let i = 0, key = head; i < COUNT; i++) map.set(key, (key = { i }));

function makeGarbage(i) {
  const key = {};
  const value = { key };
  map.set(key, value);
  registry.register(value, i, i % 2 ? head : undefined);
  return new WeakRef(value);
}
const refs = Array.from({ length: COUNT }, (_, i) => makeGarbage(i));
const held = new WeakRef(head);
assertTrue(registry.unregister(head));
assertFalse(registry.unregister(head));

gc();
assertTrue(refs.every((ref) => ref.deref()), "targets last until the end of the job");

setTimeout(() => {
  gc();
  assertTrue(refs.filter((ref) => ref.deref()).length < COUNT / 10);
  assertSame(head, held.deref());
  let length = 0;
  for (let key = head; map.has(key); key = map.get(key)) length++;
  assertEquals(COUNT, length);

  setTimeout(() => {
    assertTrue(cleaned.length > COUNT / 4 && cleaned.every((i) => i % 2 === 0));
    assertFalse(registry.unregister(head));
  }, 10);
}, 0);

assertThrows(() => map.set(Symbol.for("registered"), 1), TypeError);
assertTrue(new WeakSet([Symbol.iterator]).has(Symbol.iterator));
