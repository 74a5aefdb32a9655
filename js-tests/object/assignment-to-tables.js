// A site that has seen dictionaries assigns with no cache. It still meets setters, read-only names and closed objects.

function assign(object, key, value) {
  "use strict";
  object[key] = value;
  return object;
}

function table(prototype) {
  const object = Object.assign(Object.create(prototype), { gone: 0, kept: 0 });
  delete object.gone;
  return object;
}

const heard = [];
const parent = Object.create(null, {
  loud: { set: (value) => heard.push(value) },
  fixed: { value: 1 },
  shadowed: { value: 1, writable: true },
});
const behindProxy = Object.setPrototypeOf(table(null), new Proxy({}, { set: (_, key) => heard.push(key) }));
for (let i = 0; i < 3000; i++) {
  for (const object of [table(parent), Object.create(parent)]) {
    assertEquals(i, assign(assign(object, `k${i % 9}`, 0), `k${i % 9}`, i)[`k${i % 9}`]);
    assertFalse(Object.hasOwn(assign(object, "loud", i), "loud"));
    assertEquals(i, heard.pop());
    assertEquals([2, 1], [assign(object, "shadowed", 2).shadowed, parent.shadowed]);
    if (i % 500) continue;
    assertThrows(() => assign(object, "fixed", 2), TypeError);
    assertThrows(() => assign(Object.preventExtensions(object), "more", 2), TypeError);
    assertThrows(() => assign(Object.freeze(object), "shadowed", 3), TypeError);
  }
  assertEquals(["kept"], Object.keys(assign(behindProxy, "trapped", 1)));
  assertEquals("trapped", heard.pop());
}
assertSame(parent, Object.getPrototypeOf(assign(table(Object.prototype), "__proto__", parent)));
