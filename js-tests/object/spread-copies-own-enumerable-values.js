// A copy may share its source's shape, and must still be an object of its own.

const symbol = Symbol("s");
class Point {
  #hidden = 1;
  x = 1;
  static has = (object) => #hidden in object;
}
const hidden = Object.defineProperty({ x: 1 }, "y", { value: 2 });
const wide = Object.fromEntries(Array.from({ length: 40 }, (_, i) => ["k" + i, [i]]));

function check() {
  const source = { x: 1, y: 2 };
  const copy = { ...source };
  copy.x = 3;
  copy.z = 4;
  assertEquals({ x: 1, y: 2 }, source);
  assertEquals([["x", 3], ["y", 2], ["z", 4]], Object.entries(copy));
  assertEquals([["x", 5], ["y", 2]], Object.entries({ ...source, x: 5 }));
  assertEquals([["y", 2], ["x", 1]], Object.entries({ y: 0, ...source }));
  assertEquals(wide, { ...wide });

  assertEquals(["x"], Reflect.ownKeys({ ...hidden }));
  assertEquals(["0", "x", symbol], Reflect.ownKeys({ ...{ [symbol]: 1, x: 1, 0: 1 } }));
  assertEquals({}, { ...null, ...undefined, ...5 });
  assertFalse(Point.has({ ...new Point() }));
  for (const odd of [Object.freeze({ x: 1 }), Object.preventExtensions({ x: 1 }), { get x() { return 1; } }, new Point()]) {
    const plain = { ...odd };
    assertSame(Object.prototype, Object.getPrototypeOf(plain));
    assertTrue(Object.isExtensible(plain));
    assertEquals({ value: 1, writable: true, enumerable: true, configurable: true }, Object.getOwnPropertyDescriptor(plain, "x"));
  }

  let same = source;
  same = { ...same, w: same.x };
  assertEquals({ x: 1, y: 2, w: 1 }, same);
  const { x, ...rest } = same;
  assertEquals([1, { y: 2, w: 1 }], [x, rest]);

  // A setter changes the source while its properties are being read.
  const changing = { a: 1, b: 2, c: 3 };
  const target = Object.assign({ set a(_) { changing.b = 5; delete changing.c; } }, changing);
  assertEquals([5, false], [target.b, "c" in target]);
}

for (let i = 0; i < 5; i++) check();
