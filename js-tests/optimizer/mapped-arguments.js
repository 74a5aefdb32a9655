// Flags: --allow-natives-syntax
// An arguments object that aliases the parameters, in a function that is optimized on its own.
const slice = [].slice;
function results(f) {
  const calls = () => [f(1), f(1, 2), f(1, 2, 3)].join(" ");
  %PrepareFunctionForOptimization(f);
  const before = calls();
  %OptimizeFunctionOnNextCall(f);
  assertEquals(before, calls());
  return before;
}

assertEquals("1: 1:2 1:2,3", results(function (a, b) { return `${a}:${slice.call(arguments, 1)}`; }));
assertEquals("1 1,9 1,9,3", results(function (a, b) { b = 9; return slice.call(arguments); }));
assertEquals("7 7,2 7,2,3", results(function (a) { (() => (a = 7))(); return slice.call(arguments); }));
assertEquals("8 8,2 8,2,3", results(function (a) { eval("a = 8"); return slice.call(arguments); }));
assertEquals("5 5 5", results(function (a) { arguments[0] = 5; slice.call(arguments); return a; }));
assertEquals("6 6,2 6,2,3", results(function (a) { with ({}) a = 6; return slice.call(arguments); }));
