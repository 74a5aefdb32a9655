// Flags: --allow-natives-syntax
// A shape has a filter of its prototype chain. A chain can change above it, and a proxy can claim any chain.

class Other {}
class Base {}
class Middle extends Base {}
class Leaf extends Middle {}

const isOther = (value) => value instanceof Other;
const isBase = (value) => value instanceof Base;
const leaf = new Leaf();
const table = Object.create(Leaf.prototype, { gone: { configurable: true }, kept: {} });
delete table.gone;

function check(expected, value) {
  assertEquals(expected, [isOther(value), isBase(value)]);
  assertEquals(expected, [Other, Base].map(({ prototype }) => Object.prototype.isPrototypeOf.call(prototype, value)));
}

for (const value of [leaf, table]) check([false, true], value);
%OptimizeFunctionOnNextCall(isOther);
%OptimizeFunctionOnNextCall(isBase);
check([false, true], leaf);
for (const value of [1, "text", null, {}, Object.create(null), Base.prototype]) check([false, false], value);

Object.setPrototypeOf(Middle.prototype, Other.prototype);
for (const value of [leaf, table, new Leaf(), Object.create(leaf)]) check([true, false], value);

const claimsBase = new Proxy({}, { getPrototypeOf: () => Base.prototype });
check([false, true], claimsBase);
check([false, true], Object.create(Object.create(claimsBase)));
Object.setPrototypeOf(Other.prototype, claimsBase);
for (const value of [leaf, table]) check([true, true], value);

(function changeInLoop() {
  function Late() {}
  const top = {};
  const bottom = Object.create(Object.create(top));
  let count = 0;
  for (let i = 0; i < 200000; i++) {
    if (bottom instanceof Late) count++;
    Reflect.apply(i === 150000 ? Object.setPrototypeOf : Object.is, null, [top, Late.prototype]);
  }
  assertEquals(49999, count);
})();
