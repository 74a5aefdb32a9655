function list(a, b, c) {
  "use strict";
  return [this, ...arguments];
}
const bound = list.bind("self", 1).bind("ignored", 2);
assertEquals(["self", 1, 2, 3], bound(3));
assertEquals(["bound bound list", 1], [bound.name, bound.length]);

class Pair {
  constructor(left, right) {
    this.parts = [left, right, new.target];
  }
}
const WithLeft = Pair.bind(null, "left");
assertEquals(["left", "right", Pair], new WithLeft("right").parts);
assertInstanceof(new Pair(), WithLeft);

for (const length of [0, 6, 7, 16, 17, 300]) {
  const values = Array.from({ length }, (_, index) => ({ index }));
  assertEquals([0, ...values], list.apply(0, values));
  assertEquals([0, ...values], Reflect.apply(list, 0, { ...values, length }));
}
assertThrows(() => list.apply(0, { length: 2 ** 31 }), RangeError);
assertEquals(["self"], list.call.call.call(list, "self"));
