// A hole is `undefined` only until a prototype has an element there.
const holey = () => [0, , 2];
assertEquals(-1, holey().indexOf(undefined));
assertTrue(holey().includes(undefined));
assertEquals(["0", "2"], Object.keys(holey().map((n) => n)));
assertEquals(["0", "1", "2"], Object.keys([...holey()]));
assertEquals(["0", "1", "2"], Object.keys(holey().toReversed()));
assertEquals([0, 2], holey().flat());
assertEquals("0,,2", holey().join());

for (const prototype of [Array.prototype, Object.prototype]) {
  prototype[1] = 7;
  assertEquals(1, holey().indexOf(7));
  assertFalse(holey().includes(undefined));
  assertEquals("0,7,2", holey().join());
  assertEquals(9, holey().reduce((a, b) => a + b));
  for (const copy of [holey().slice(), holey().concat(), holey().map((n) => n), holey().sort().reverse().reverse()]) {
    assertEquals(["0", "1", "2"], Object.keys(copy));
  }
  const shifted = holey();
  shifted.shift();
  assertEquals({ 0: 7, 1: 2 }, { ...shifted });
  assertEquals(7, [0, ,].pop());
  delete prototype[1];
}
