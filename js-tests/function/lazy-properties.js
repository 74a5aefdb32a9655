// A function's standard properties come first, and hold what they held when it was made, however late they are read.
const make = () => Object.assign(function named(a, b) { "use strict"; }, { x: 1, y: 2 });

assertEquals(["length", "name", "prototype", "x", "y"], Reflect.ownKeys(make()));
for (let round = 0; round < 30; round++) {
  const f = make();
  const before = f.x;
  assertEquals([1, "named", 1, 2], [before, f.name, f.x, f.y]);
}

const trimmed = make();
assertTrue(delete trimmed.x);
assertEquals([undefined, 2, 2], [trimmed.x, trimmed.y, trimmed.length]);
const fixed = Object.defineProperty(make(), "x", { writable: false });
fixed.x = 5;
assertEquals([1, 2, 2], [fixed.x, fixed.y, fixed.length]);
const large = make();
for (let i = 0; i < 100; i++) large[`p${i}`] = i;
assertEquals([1, 0, 99, "named"], [large.x, large.p0, large.p99, large.name]);

const target = make();
const bound = target.bind(null, 1);
bound.extra = 3;
Object.defineProperty(target, "name", { value: "changed" });
assertEquals(["length", "name", "extra"], Reflect.ownKeys(bound));
assertEquals([1, "bound named", 3], [bound.length, bound.name, bound.extra]);
assertEquals(["bound changed", "bound bound max"], [target.bind().name, Math.max.bind().bind().name]);
assertEquals(0, ((a) => a).bind(null, 1, 2).length);
