// Flags: --allow-natives-syntax
// Optimized code probes the shared caches in line. It must see every change that the interpreter would.

function warm(f, ...calls) {
  for (let round = 0; round < 2; round++) for (const args of calls) f(...args);
  %OptimizeFunctionOnNextCall(f);
  f(...calls[0]);
  expectOptimized(f);
}

function withPadding(count) {
  const object = {};
  for (let i = 0; i < count; i++) object["p" + i] = i;
  return object;
}

const paddings = [0, 1, 2, 3, 5, 9, 12];

(function loads() {
  const load = (object) => object.x;
  const prototype = { x: "inherited" };
  const heir = Object.create(prototype);
  const owners = paddings.map((count) => Object.assign(withPadding(count), { x: count }));
  const without = { y: 1 };
  const getter = { get x() { return "got"; } };
  warm(load, ...[...owners, heir, without, getter].map((object) => [object]));

  for (let round = 0; round < 2; round++) {
    assertEquals(paddings, owners.map(load));
    assertEquals(["inherited", undefined, "got"], [heir, without, getter].map(load));
    assertEquals([undefined, undefined, undefined], ["text", 1.5, Symbol()].map(load));
  }
  prototype.x = "changed";
  assertEquals("changed", load(heir));
  Object.prototype.x = "added";
  assertEquals("added", load(without));
  delete Object.prototype.x;
  assertThrows(() => load(null), TypeError);
})();

(function stores() {
  function store(object, value) {
    "use strict";
    object.z = value;
  }
  const fresh = () => paddings.map(withPadding);
  warm(store, ...fresh().map((object) => [object, 0]));

  for (let round = 0; round < 3; round++) {
    for (const object of fresh()) {
      store(object, { first: round });
      assertEquals({ first: round }, object.z);
      store(object, [round]);
      assertEquals([round], object.z);
    }
  }
  assertThrows(() => store(Object.freeze({ z: 1 }), 2), TypeError);
  assertThrows(() => store("text", 2), TypeError);

  let intercepted = 0;
  Object.defineProperty(Object.prototype, "z", { set(value) { intercepted += value; }, configurable: true });
  for (const object of fresh()) store(object, 1);
  delete Object.prototype.z;
  assertEquals(paddings.length, intercepted);
})();

// A site that has seen many kinds of lists reads the length of each.
{
  const sparse = [];
  sparse[4e9] = 1;
  const lists = [[1], [0.5, 2], "abc", "a".repeat(20) + "b".repeat(20), sparse, Object.freeze([1, 2]), new Uint8Array(5)];
  for (let i = 0; i < 12; i++) lists.push({ [`key${i}`]: 0, length: i });
  const lengthOf = (list) => list.length;
  %PrepareFunctionForOptimization(lengthOf);
  const expected = lists.map(lengthOf);
  assertEquals([1, 2, 3, 40, 4e9 + 1, 2, 5, 0], expected.slice(0, 8));
  %OptimizeFunctionOnNextCall(lengthOf);
  assertEquals(expected, lists.map(lengthOf));
  assertThrows(() => lengthOf(null), TypeError);
}

// Getters and setters of many classes are called, may throw or invalidate their caller, and may be replaced.
{
  let effect = () => {};
  const objects = Array.from({ length: 12 }, (_, i) => {
    const accessors = {
      get value() {
        effect();
        return this.held + i;
      },
      set value(value) {
        effect();
        this.held = value;
      },
    };
    return Object.create(i === 11 ? { value: "data" } : accessors);
  });
  function exchange(object, value) {
    try {
      return [(object.value = value), object.value];
    } catch (error) {
      return error;
    }
  }
  const all = () => objects.map((object) => exchange(object, 100));
  const expected = objects.map((_, i) => [100, i === 11 ? 100 : 100 + i]);
  %PrepareFunctionForOptimization(exchange);
  for (let i = 0; i < 3; i++) assertEquals(expected, all());
  for (const at of [1, 2]) {
    for (const action of [() => %DeoptimizeFunction(exchange), () => null.x]) {
      %OptimizeFunctionOnNextCall(exchange);
      assertEquals(expected, all());
      let calls = 0;
      effect = () => ++calls === at && action();
      const result = exchange(objects[7], 1);
      if (!(result instanceof TypeError)) assertEquals([[1, 8], 2], [result, calls]);
      effect = () => {};
    }
  }
  Object.defineProperty(Object.getPrototypeOf(objects[8]), "value", { get: () => "new", set() {} });
  assertEquals([1, "new"], exchange(objects[8], 1));
}
