// Flags: --allow-natives-syntax
// Each function is optimized, and then left in the middle of something that was inlined or removed.

// `leave` does nothing while the function warms up, and then invalidates its code.
function check(expected, make) {
  let isArmed = false;
  let calls = 0;
  const leave = () => { calls++; if (isArmed) %DeoptimizeFunction(subject); };
  %NeverOptimizeFunction(leave);
  const subject = make(leave);
  assertEquals(expected, subject());
  const callsPerRun = calls;
  subject();
  // The first code may lose a bet of its own.
  for (let attempt = 0; attempt < 2; attempt++) {
    %OptimizeFunctionOnNextCall(subject);
    assertEquals(expected, subject());
  }
  expectOptimized(subject);
  isArmed = true;
  assertEquals(expected, subject());
  assertEquals(5 * callsPerRun, calls, "no call is repeated");
}

check(6, (leave) => {
  const inner = (a, b) => { leave(); return a * b; };
  return () => inner(2, 3, "extra");
});

check([1, 2], (leave) => {
  function Pair() { this.first = 1; leave(); this.second = 2; return 3; }
  return () => { const pair = new Pair(); return [pair.first, pair.second]; };
});

check([1, 2, true], (leave) => {
  class Base { constructor(first) { leave(); this.first = first; } }
  class Middle extends Base {}
  class Derived extends Middle { constructor() { super(1); this.second = 2; } }
  return () => { const made = new Derived(); return [made.first, made.second, made instanceof Derived]; };
});

check([5, 7], (leave) => {
  const object = { __proto__: { get value() { leave(); return 5; }, set value(_) { leave(); return 6; } } };
  return () => [object.value, (object.value = 7)];
});

check([true, true, 2], (leave) => () => {
  const left = { other: null, count: 1 };
  const right = { other: left, list: [left] };
  left.other = right;
  left.count++;
  leave();
  return [left.other.other === left, right.list[0] === left, left.count];
});

check(3, (leave) => () => {
  let count = 1;
  const bump = () => count++;
  bump();
  leave();
  bump();
  return count;
});

check([3, "c", 2], (leave) => {
  function inner() { leave(); return [arguments.length, arguments[2]]; }
  const rest = (_, ...others) => { leave(); return others.length; };
  return () => [...inner("a", "b", "c"), rest(1, 2, 3)];
});

check([[2, 4, 6], [1, 3], 6, [2, , 6, ,]], (leave) => () => [
  [1, 2, 3].map((x) => (leave(), x * 2)),
  [1, 2, 3].filter((x) => (leave(), x & 1)),
  [1, 2, 3].reduce((sum, x) => (leave(), sum + x)),
  [1, , 3, ,].map((x) => x * 2),
]);

check("caught 1, finally", (leave) => {
  const fail = () => { leave(); throw 1; };
  %NeverOptimizeFunction(fail);
  return () => {
    let log = "";
    try { fail(); log += "not reached"; } catch (error) { log += `caught ${error}`; } finally { log += ", finally"; }
    return log;
  };
});

check("less", (leave) => {
  const small = { valueOf() { leave(); return 1; } };
  return () => (small < 2 ? "less" : "not less");
});

{
  const leaveGap = (value, seen) => {
    const array = [];
    seen.count = 0;
    array[array.length + 2] = 1;
    return value * 2 + array.length;
  };
  leaveGap(1, {});
  %OptimizeFunctionOnNextCall(leaveGap);
  assertEquals([5, 4], [leaveGap(1, {}), leaveGap(0.5, {})]);
}
