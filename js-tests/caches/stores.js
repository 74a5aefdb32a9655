// A warm property store notices each change that makes its cached action wrong.

function warmStorer(make) {
  const store = new Function("object", "value", "'use strict'; object.key = value; return object");
  for (let i = 0; i < 5; i++) store(make(), i);
  return store;
}

{
  const prototype = {};
  const make = () => Object.create(prototype);
  const store = warmStorer(make);
  let seen;
  Object.defineProperty(prototype, "key", { set(value) { seen = value; }, configurable: true });
  assertEquals([], Object.keys(store(make(), 7)));
  assertEquals(7, seen);
  Object.defineProperty(prototype, "key", { value: 0, writable: false });
  assertThrows(() => store(make(), 1), TypeError);
}

{
  const store = warmStorer(() => ({ key: 0 }));
  assertThrows(() => store(Object.freeze({ key: 0 }), 1), TypeError);
  assertThrows(() => store("text", 1), TypeError);
}

// Each count puts the new property at another place in or beyond the object.
for (let count = 0; count < 20; count++) {
  const make = () => Object.fromEntries(Array.from({ length: count }, (_, i) => ["p" + i, i]));
  assertEquals([...Array(count).keys(), "last"], Object.values(warmStorer(make)(make(), "last")));
}

{
  const put = (array, index, value) => { "use strict"; array[index] = value; return array; };
  for (let i = 0; i < 5; i++) put([1, , 3], 1, 2);
  assertEquals([1, 0.5], put([1], 1, 0.5));
  assertEquals([255], [...put(new Uint8ClampedArray(1), 0, 300)]);
  assertEquals(["-1"], Object.keys(put([], -1, 0)));
  assertThrows(() => put(Object.freeze([1]), 0, 2), TypeError);
  let seen;
  Object.defineProperty(Array.prototype, 1, { set(value) { seen = value; }, configurable: true });
  put([1, , 3], 1, "hole");
  delete Array.prototype[1];
  assertEquals("hole", seen);
}

{
  const makeClass = () => class { #field = 0; static bump(object) { return ++object.#field; } };
  const [First, Second] = [makeClass(), makeClass()];
  const first = new First();
  assertEquals([1, 2, 1], [First.bump(first), First.bump(first), Second.bump(new Second())]);
  assertThrows(() => Second.bump(first), TypeError);
}
