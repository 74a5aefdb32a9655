// Flags: --allow-natives-syntax
// In each case a loop is entered by OSR with an assumption, which its own body then breaks.
/* global shadowed, redefined -- made as properties of globalThis */

// Sums read() over ten turns, and calls change() before the seventh. A fresh copy has fresh feedback.
function sumAround(read, change) {
  let status;
  const loop = new Function("read", "change", `
    %NeverOptimizeFunction(change);
    let sum = 0;
    for (let i = 0; i < 10; i++) {
      if (i === 3) %OptimizeOsr();
      change(i === 6);
      sum += read();
    }
    return sum;`);
  const sum = loop(read, (now) => {
    if (!now) return;
    status = %GetOptimizationStatus(loop);
    change();
  });
  expectOptimizedFrame(status);
  return sum;
}

var constant = 1;
assertEquals(14, sumAround(() => constant, () => { constant = 2; }));
assertEquals(14, sumAround(() => constant, () => { constant = 0.5; }));
globalThis.removable = 1;
assertEquals(6, sumAround(() => (typeof removable === "number" ? 1 : 0), () => delete globalThis.removable));
globalThis.shadowed = 1;
assertEquals(14, sumAround(() => shadowed, () => Realm.eval(Realm.current(), "let shadowed = 2")));
globalThis.redefined = 1;
assertEquals(14, sumAround(() => redefined, () => Object.defineProperty(globalThis, "redefined", { get: () => 2 })));

{
  const object = { field: 1 };
  assertEquals(14, sumAround(() => object.field, () => { object.field = 2; }));
}
{
  const object = { other: 0, gone: 1 };
  assertEquals(6, sumAround(() => object.gone ?? 0, () => delete object.gone));
}
{
  class Base { method() { return 1; } get accessor() { return 1; } }
  class Derived extends Base {}
  const object = new Derived();
  assertEquals(14, sumAround(() => object.method(), () => { Base.prototype.method = () => 2; }));
  assertEquals(24, sumAround(() => object.method(), () => { Derived.prototype.method = () => 3; }));
  assertEquals(34, sumAround(() => object.method(), () => { object.method = () => 4; }));
  assertEquals(14, sumAround(() => object.accessor, () => Object.setPrototypeOf(Derived.prototype, { accessor: 2 })));
  assertEquals(6, sumAround(() => +(object instanceof Derived), () => Object.defineProperty(Derived, Symbol.hasInstance, { value: () => false })));
}
{
  function Made() {}
  Made.prototype.value = 1;
  assertEquals(14, sumAround(() => new Made().value, () => { Made.prototype = { value: 2 }; }));
}
{
  let mutable = 1;
  assertEquals(14, sumAround(() => mutable, () => { mutable = 2; }));
}
{
  const array = [1];
  assertEquals(8, sumAround(() => array[0], () => { array[0] = 0.5; }));
  assertEquals(3, sumAround(() => array[0] ?? 0, () => { array.length = 0; }));
}
{
  const bytes = new Uint8Array(2000).fill(1);
  assertEquals(6, sumAround(() => bytes[5] ?? 0, () => %ArrayBufferDetach(bytes.buffer)));
}
{
  const target = () => 1;
  assertEquals(14, sumAround(() => target.call(), () => { target.call = () => 2; }));
  const { floor } = Math;
  assertEquals(14, sumAround(() => Math.floor(1.5), () => { Math.floor = Math.ceil; }));
  Math.floor = floor;
}
{
  const holey = [, 1];
  assertEquals(8, sumAround(() => holey[0] ?? 0, () => { Array.prototype[0] = 2; }));
  Array.prototype.length = 0;
}
{
  const first = (...all) => all[0];
  const spread = (...all) => first(...all);
  const values = Array.prototype[Symbol.iterator];
  assertEquals(14, sumAround(() => spread(1), () => { Array.prototype[Symbol.iterator] = function* () { yield 2; }; }));
  Array.prototype[Symbol.iterator] = values;
}
