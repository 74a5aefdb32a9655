function outer() { return inner(1, 2, 3); }
function inner(first) { return peek(); }
function peek() { return [Array.from(inner.arguments), inner.caller, outer.caller]; }

assertEquals([null, null], [inner.arguments, inner.caller]);
for (let turn = 0; turn < 50; turn++) {
  const [values, caller, top] = outer();
  assertEquals([1, 2, 3], values);
  assertSame(outer, caller);
  assertNull(top);
}

function whoCalls() { return whoCalls.caller; }
function throughCall() { return whoCalls.call(null); }
assertSame(throughCall, throughCall());
assertNull((function () { "use strict"; return whoCalls(); })());
assertEquals([null], [0].map(whoCalls));

for (const other of [() => {}, function* () {}, class {}, whoCalls.bind(), Math.max]) {
  assertThrows(() => other.caller, TypeError);
  assertThrows(() => other.arguments, TypeError);
}
