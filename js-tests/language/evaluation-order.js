// Variables live in registers, so an operand must keep the value that it had when it was evaluated.
(function operandsKeepTheirValues() {
  let a = 1;
  assertEquals(3, a + (a = 2));
  assertEquals(7, (a = 3) + (a = 4));
  a += (a = 10);
  assertEquals(14, a);
  assertEquals([14, 15, 16], [a++, a, ++a]);
  assertTrue(a < (a = 20));
  a = a++;
  assertEquals(20, a);
})();

(function targetsAreEvaluatedFirst() {
  const first = [0, 0];
  let array = first;
  let i = 0;
  array[i] = (array = [], ++i);
  assertEquals([1, 0], first);
  let object = { x: 1 };
  const original = object;
  object.x += (object = { x: 100 }).x;
  assertEquals(101, original.x);
})();

(function aVariableIsWrittenOnlyOnSuccess() {
  const fail = () => { throw new Error(); };
  let a = "before";
  try { a = 0 || fail(); } catch {}
  try { a = [1, ...fail()]; } catch {}
  try { a = `x${fail()}`; } catch {}
  try { a = { x: 1, [fail()]: 2 }; } catch {}
  assertEquals("before", a);
  a = null ?? a;
  assertEquals("before", a);
})();

(function aPatternMayOverwriteItsSource() {
  let a = { a: 1, b: 2 }, b;
  ({ a, b } = a);
  assertEquals([1, 2], [a, b]);
  [a, b] = [b, a];
  assertEquals([2, 1], [a, b]);
})();

(function keysAreConvertedOnce() {
  let conversions = 0;
  const key = { toString: () => (conversions++, "x") };
  const object = { x: 1 };
  object[key] += 1;
  object[key]++;
  object[key] &&= 7;
  assertEquals([3, 7], [conversions, object.x]);
  assertThrows(() => { null[key] += 1; }, TypeError);
  assertEquals(3, conversions);
})();

(function switchKeepsItsDiscriminant() {
  let a = 1;
  switch (a) {
    case (a = 2): assertUnreachable();
    case 1: return;
  }
  assertUnreachable();
})();
