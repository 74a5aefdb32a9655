// Each assertion fails when it should, says what it expected and what it found, and points at the test.

function failureOf(test) {
  try {
    test();
  } catch (error) {
    if (error instanceof MjsUnitAssertionError) return error;
    throw error;
  }
  throw new Error(`no failure from ${test}`);
}

const cases = [
  [() => assertEquals(0, -0), "expected 0, found -0"],
  [() => assertEquals([1, , "a"], [1, 2n]), 'expected [1, <hole>, "a"], found [1, 2n]'],
  [() => assertEquals({ a: 1 }, { b: 1 }, "keys"), "keys: expected {a: 1}, found {b: 1}"],
  [() => assertEquals(Object(1), Object(2)), "expected Number(1), found Number(2)"],
  [() => assertEquals(/a/g, /a/i), "expected /a/g, found /a/i"],
  [() => assertEquals({}, null), "expected {}, found null"],
  [() => assertNotEquals([NaN], [NaN]), "expected anything but [NaN], found [NaN]"],
  [() => assertSame([], []), "expected the very value [], found []"],
  [() => assertNotSame(NaN, NaN), "expected anything but NaN, found NaN"],
  [() => assertEqualsDelta(1, 1.5, 0.25), "expected 1 to within 0.25, found 1.5"],
  [() => assertArrayEquals([1, 2], Uint8Array.of(1, 3)), "index 1: expected 2, found 3"],
  [() => assertTrue(1), "expected true, found 1"],
  [() => assertInstanceof([], Map), "expected an instance of Map, found [], an instance of Array"],
  [() => assertContains("x", "abc"), 'expected something that contains "x", found "abc"'],
  [() => assertMatches("^b", "abc"), 'expected a match of /^b/, found "abc"'],
  [() => assertThrows("1"), "expected an exception, but nothing was thrown"],
  [() => assertThrows("throw new Error('a')", TypeError), "expected an instance of TypeError, found Error: a"],
  [() => assertThrows("throw new Error('a')", Error, "b"), 'error message: expected "b", found "a"'],
  [() => assertThrowsEquals("throw 1", 2), "thrown: expected 2, found 1"],
  [() => assertDoesNotThrow("throw 1"), "expected no exception, found 1"],
  [() => assertUnreachable("here"), "reached code that should be unreachable: here"],
];
for (const [test, message] of cases) {
  const failure = failureOf(test);
  assertEquals(message, failure.message);
  assertContains("failures-show-both-values.js", failure.stack.split("\n")[1]);
}

const cycle = {};
cycle.next = cycle;
assertEquals("{next: {next: {next: {next: [Object]}}}}", prettyPrinted(cycle));
