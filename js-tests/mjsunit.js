// The assertions that `minijs test` gives to each test, under the names that mjsunit tests expect.
//
// Tests tamper with the built-ins on purpose, so this file takes what it needs from them before any test runs, and
// never iterates or grows an array. Each assertion passes itself to `failWithMessage`, which cuts the stack trace
// there: a failure points at the test's line, not at ours.

// `evaluate` is sloppy and defined outside this closure, so that text given to `assertThrows` sees none of our names.
((evaluate) => {
  "use strict";

  const { Error, Function, Object, Promise, RegExp, String, testRunner } = globalThis;
  const { getPrototypeOf, is, keys } = Object;
  const { apply } = Reflect;
  const { captureStackTrace } = Error;
  const { isView } = ArrayBuffer;
  const { stringify } = JSON;
  const method = (f) => (receiver, ...args) => apply(f, receiver, args);
  const objectToString = method(Object.prototype.toString);
  const isEnumerable = method(Object.prototype.propertyIsEnumerable);
  const slice = method(String.prototype.slice);
  const then = method(Promise.prototype.then);

  /** For each class of object that stands for one primitive, the way to get at it. */
  const unwrappers = {
    __proto__: null,
    BigInt: method(BigInt.prototype.valueOf),
    Boolean: method(Boolean.prototype.valueOf),
    Date: method(Date.prototype.valueOf),
    Number: method(Number.prototype.valueOf),
    RegExp: method(RegExp.prototype.toString),
    String: method(String.prototype.valueOf),
  };

  const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";
  const classOf = (object) => slice(objectToString(object), "[object ".length, -1);

  // Showing values.

  const MAX_SHOWN_DEPTH = 4;
  const MAX_SHOWN_ITEMS = 50;

  function showList(count, showItem) {
    let text = "";
    for (let i = 0; i < count && i < MAX_SHOWN_ITEMS; i++) text += (i > 0 ? ", " : "") + showItem(i);
    return count > MAX_SHOWN_ITEMS ? `${text}, ... ${count - MAX_SHOWN_ITEMS} more` : text;
  }

  function showObject(object, depth) {
    const kind = classOf(object);
    if (kind === "RegExp") return unwrappers.RegExp(object);
    if (kind in unwrappers) return `${kind}(${show(unwrappers[kind](object), depth)})`;
    if (kind === "Error") return String(object);
    if (depth === MAX_SHOWN_DEPTH) return `[${kind}]`;
    const prefix = kind === "Array" || kind === "Object" ? "" : `${kind} `;
    if (kind === "Array" || (isView(object) && kind !== "DataView")) {
      return `${prefix}[${showList(object.length, (i) => (i in object ? show(object[i], depth + 1) : "<hole>"))}]`;
    }
    const names = keys(object);
    return `${prefix}{${showList(names.length, (i) => `${names[i]}: ${show(object[names[i]], depth + 1)}`)}}`;
  }

  function show(value, depth) {
    if (typeof value === "string") return stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (!isObject(value)) return is(value, -0) ? "-0" : String(value);
    try {
      return typeof value === "function" ? `function ${value.name || "(anonymous)"}` : showObject(value, depth);
    } catch {
      return "<an object that throws when inspected>";
    }
  }

  const prettyPrinted = (value) => show(value, 0);

  // Comparing values.

  function haveEqualProperties(a, b) {
    const names = keys(a);
    if (names.length !== keys(b).length) return false;
    for (let i = 0; i < names.length; i++) {
      if (!isEnumerable(b, names[i]) || !deepEquals(a[names[i]], b[names[i]])) return false;
    }
    return true;
  }

  /** The first index at which two array-likes of one length differ, or -1. A hole equals `undefined`. */
  function firstDifference(a, b) {
    for (let i = 0; i < a.length; i++) if (!deepEquals(a[i], b[i])) return i;
    return -1;
  }

  /** Arrays are compared by their elements, other objects by their class and own enumerable properties. */
  function deepEquals(a, b) {
    if (is(a, b)) return true;
    if (!isObject(a) || typeof a !== typeof b || b === null) return false;
    const kind = classOf(a);
    if (kind !== classOf(b) || kind === "Function") return false;
    if (kind === "Array") return a.length === b.length && firstDifference(a, b) < 0;
    if (kind in unwrappers && unwrappers[kind](a) !== unwrappers[kind](b)) return false;
    return kind === "RegExp" || haveEqualProperties(a, b);
  }

  // Showing where large values differ.

  const MAX_SHOWN_DIFFERENCES = 10;
  /** How much of a long string is shown on each side of its first difference. */
  const STRING_CONTEXT = 30;
  const MAX_SHOWN_LENGTH = 400;

  const shortened = (text) => (text.length > MAX_SHOWN_LENGTH ? `${slice(text, 0, MAX_SHOWN_LENGTH)}...` : text);

  function stringDifference(path, expected, found) {
    let at = 0;
    let line = 1;
    for (; expected[at] === found[at]; at++) if (expected[at] === "\n") line++;
    const start = at > STRING_CONTEXT ? at - STRING_CONTEXT : 0;
    const end = at + STRING_CONTEXT;
    const part = (text) => `${start > 0 ? "..." : ""}${stringify(slice(text, start, end))}${end < text.length ? "..." : ""}`;
    return `${path} at index ${at}, line ${line}: expected ${part(expected)}, found ${part(found)}`;
  }

  /** Calls `report` with a line for each innermost part in which two values differ. */
  function findDifferences(path, expected, found, report) {
    if (deepEquals(found, expected)) return;
    const isText = typeof expected === "string" && typeof found === "string";
    if (isText && expected.length > STRING_CONTEXT) return report(() => stringDifference(path, expected, found));
    const kind = isObject(expected) && isObject(found) && classOf(expected) === classOf(found) ? classOf(found) : "";
    if (kind === "" || kind === "Function" || kind in unwrappers) {
      return report(() => `${path}: expected ${shortened(prettyPrinted(expected))}, found ${shortened(prettyPrinted(found))}`);
    }
    const isList = kind === "Array" || isView(found);
    if (isList) {
      findDifferences(`${path}.length`, expected.length, found.length, report);
      for (let i = 0; i < expected.length && i < found.length; i++) findDifferences(`${path}[${i}]`, expected[i], found[i], report);
      return;
    }
    const wanted = keys(expected);
    for (let i = 0; i < wanted.length; i++) {
      if (isEnumerable(found, wanted[i])) findDifferences(`${path}.${wanted[i]}`, expected[wanted[i]], found[wanted[i]], report);
      else report(() => `${path}.${wanted[i]}: missing`);
    }
    const present = keys(found);
    for (let i = 0; i < present.length; i++) {
      if (!isEnumerable(expected, present[i])) report(() => `${path}.${present[i]}: not expected`);
    }
  }

  function showDifferences(expected, found) {
    let text = "\n  differences:";
    let count = 0;
    findDifferences("value", expected, found, (describe) => {
      if (count++ < MAX_SHOWN_DIFFERENCES) text += `\n    ${describe()}`;
    });
    return count > MAX_SHOWN_DIFFERENCES ? `${text}\n    ... ${count - MAX_SHOWN_DIFFERENCES} more` : text;
  }

  // Failing.

  class MjsUnitAssertionError extends Error {
    static {
      Object.defineProperty(this.prototype, "name", { value: "AssertionError", writable: true, configurable: true });
    }
  }

  /** Every failure comes through the global of this name, which a test may replace. */
  function failWithMessage(message, assertion = failWithMessage) {
    const error = new MjsUnitAssertionError(message);
    captureStackTrace(error, assertion);
    throw error;
  }

  const MAX_ONE_LINE_LENGTH = 80;

  function formatFailureText(expectedText, found, label) {
    const foundText = prettyPrinted(found);
    const start = label ? `${String(label)}: ` : "";
    return expectedText.length + foundText.length <= MAX_ONE_LINE_LENGTH
      ? `${start}expected ${expectedText}, found ${foundText}`
      : `${start}\n  expected: ${shortened(expectedText)}\n  found:    ${shortened(foundText)}`;
  }

  const fail = (assertion, message) => globalThis.failWithMessage(message, assertion);
  const mismatch = (assertion, expectedText, found, label) =>
    fail(assertion, formatFailureText(expectedText, found, label));

  /** Fails for two values that should be equal. If they are large, or look the same, it says where they differ. */
  function unequal(assertion, expected, found, label) {
    const expectedText = prettyPrinted(expected);
    const foundText = prettyPrinted(found);
    const isPlain = expectedText !== foundText && expectedText.length + foundText.length <= MAX_ONE_LINE_LENGTH;
    fail(assertion, formatFailureText(expectedText, found, label) + (isPlain ? "" : showDifferences(expected, found)));
  }

  // Assertions about values.

  function assertSame(expected, found, label) {
    if (!is(expected, found)) mismatch(assertSame, `the very value ${prettyPrinted(expected)}`, found, label);
  }

  function assertNotSame(unwanted, found, label) {
    if (is(unwanted, found)) mismatch(assertNotSame, `anything but ${prettyPrinted(unwanted)}`, found, label);
  }

  function assertEquals(expected, found, label) {
    if (!deepEquals(found, expected)) unequal(assertEquals, expected, found, label);
  }

  function assertNotEquals(unwanted, found, label) {
    if (deepEquals(found, unwanted)) mismatch(assertNotEquals, `anything but ${prettyPrinted(unwanted)}`, found, label);
  }

  function assertEqualsDelta(expected, found, delta, label) {
    const isNear = is(expected, found) || (expected - found <= delta && found - expected <= delta);
    if (!isNear) {
      mismatch(assertEqualsDelta, `${prettyPrinted(expected)} to within ${delta}`, found, label);
    }
  }

  /** Either side may be any array-like. */
  function assertArrayEquals(expected, found, label) {
    const start = label ? `${label}, ` : "";
    if (!deepEquals(expected.length, found.length)) {
      return mismatch(assertArrayEquals, prettyPrinted(expected.length), found.length, `${start}length`);
    }
    const at = firstDifference(expected, found);
    if (at >= 0) unequal(assertArrayEquals, expected[at], found[at], `${start}index ${at}`);
  }

  function assertPropertiesEqual(expected, found, label) {
    if (!haveEqualProperties(expected, found)) unequal(assertPropertiesEqual, expected, found, label);
  }

  function assertToStringEquals(expected, found, label) {
    const text = String(found);
    if (text !== expected) unequal(assertToStringEquals, expected, text, label);
  }

  function assertTrue(found, label) {
    if (found !== true) mismatch(assertTrue, "true", found, label);
  }

  function assertFalse(found, label) {
    if (found !== false) mismatch(assertFalse, "false", found, label);
  }

  function assertNull(found, label) {
    if (found !== null) mismatch(assertNull, "null", found, label);
  }

  function assertNotNull(found, label) {
    if (found === null) mismatch(assertNotNull, "anything but null", found, label);
  }

  function assertInstanceof(found, type) {
    if (found instanceof type) return;
    const foundType = isObject(found) ? getPrototypeOf(found)?.constructor?.name : undefined;
    const detail = foundType ? `, an instance of ${foundType}` : "";
    fail(assertInstanceof, `expected an instance of ${type.name}, found ${prettyPrinted(found)}${detail}`);
  }

  /** `found` is a string or an array. */
  function assertContains(part, found, label) {
    const contains = found == null ? part == null : found.indexOf(part) !== -1;
    if (!contains) mismatch(assertContains, `something that contains ${prettyPrinted(part)}`, found, label);
  }

  function assertMatches(pattern, found, label) {
    const regexp = pattern instanceof RegExp ? pattern : new RegExp(pattern);
    if (!found.match(regexp)) mismatch(assertMatches, `a match of ${prettyPrinted(regexp)}`, found, label);
  }

  function assertUnreachable(label) {
    fail(assertUnreachable, `reached code that should be unreachable${label ? `: ${label}` : ""}`);
  }

  // Assertions about exceptions.

  /** Runs a function or source text, and returns `{error}` if it throws. */
  function attempt(assertion, code) {
    const isSource = typeof code === "string";
    if (!isSource && typeof code !== "function") mismatch(assertion, "a function or source text", code);
    try {
      if (isSource) evaluate(code);
      else code();
    } catch (error) {
      return { error };
    }
  }

  function checkErrorType(assertion, type) {
    if (type === undefined || typeof type === "function") return;
    mismatch(assertion, "a constructor (assertThrowsEquals takes a value)", type, "second argument");
  }

  const describeError = (type) => (type === undefined ? "an exception" : `an instance of ${type.name}`);

  /** `message` is the whole text or a pattern. */
  function checkError(assertion, error, type, message) {
    if (type !== undefined && !(error instanceof type)) return mismatch(assertion, describeError(type), error);
    if (message === undefined) return;
    const matches = message instanceof RegExp ? error.message.match(message) : error.message === message;
    if (!matches) mismatch(assertion, prettyPrinted(message), error.message, "error message");
  }

  function assertThrows(code, type, message) {
    checkErrorType(assertThrows, type);
    const thrown = attempt(assertThrows, code);
    if (thrown) checkError(assertThrows, thrown.error, type, message);
    else fail(assertThrows, `expected ${describeError(type)}, but nothing was thrown`);
  }

  function assertThrowsEquals(code, expected) {
    const thrown = attempt(assertThrowsEquals, code);
    if (!thrown) fail(assertThrowsEquals, `expected ${prettyPrinted(expected)}, but nothing was thrown`);
    else if (!is(expected, thrown.error)) mismatch(assertThrowsEquals, prettyPrinted(expected), thrown.error, "thrown");
  }

  function assertDoesNotThrow(code, label) {
    const thrown = attempt(assertDoesNotThrow, code);
    if (!thrown) return;
    if (thrown.error instanceof MjsUnitAssertionError) throw thrown.error;
    mismatch(assertDoesNotThrow, "no exception", thrown.error, label);
  }

  // Assertions about promises.

  /**
   * Runs a check when `promise` settles. Its failure is thrown from a timer, where no promise can swallow it.
   * If the promise never settles, the shell throws `unsettled` at the end of the run.
   */
  function checkWhenSettled(assertion, promise, onFulfilled, onRejected) {
    if (!(promise instanceof Promise)) return mismatch(assertion, "a promise", promise);
    // By the time the check runs, the test's line is no longer on the stack.
    const origin = new MjsUnitAssertionError("while waiting for this promise");
    captureStackTrace(origin, assertion);
    const unsettled = new MjsUnitAssertionError("expected this promise to settle, but it never did");
    captureStackTrace(unsettled, assertion);
    testRunner?.waitUntilDone(unsettled);
    const guard = (check) => (outcome) => {
      testRunner?.notifyDone(unsettled);
      try {
        check(outcome);
      } catch (error) {
        if (typeof error?.stack === "string") error.stack += `\n${origin.stack}`;
        setTimeout(() => {
          throw error;
        }, 0);
      }
    };
    return then(promise, guard(onFulfilled), guard(onRejected));
  }

  /** Without `onRejected`, a rejection fails the test. */
  function assertPromiseResult(promise, onFulfilled = () => {}, onRejected = rethrow) {
    if (typeof onFulfilled !== "function") mismatch(assertPromiseResult, "a function", onFulfilled);
    if (typeof onRejected !== "function") mismatch(assertPromiseResult, "a function", onRejected);
    return checkWhenSettled(assertPromiseResult, promise, onFulfilled, onRejected);
  }

  function rethrow(error) {
    throw error;
  }

  function assertThrowsAsync(promise, type, message) {
    checkErrorType(assertThrowsAsync, type);
    const onFulfilled = (value) => mismatch(onFulfilled, `a rejection with ${describeError(type)}`, value);
    const onRejected = (error) => checkError(onRejected, error, type, message);
    return checkWhenSettled(assertThrowsAsync, promise, onFulfilled, onRejected);
  }

  // Assertions about tiers. They need --allow-natives-syntax, so the natives are compiled on first use.

  /** The bits of `%GetOptimizationStatus`. */
  const Status = {
    kIsFunction: 0x1,
    kNeverOptimize: 0x2,
    kAlwaysOptimize: 0x4,
    kMaybeDeopted: 0x8,
    kOptimized: 0x10,
    kTurboFanned: 0x20,
    kInterpreted: 0x40,
    kMarkedForOptimization: 0x80,
    kMarkedForConcurrentOptimization: 0x100,
    kOptimizingConcurrently: 0x200,
    kIsExecuting: 0x400,
    kTopmostFrameIsTurboFanned: 0x800,
    kLiteMode: 0x1000,
  };

  function native(name, parameters) {
    let compiled;
    return (...args) => {
      try {
        compiled ??= new Function(parameters, `return %${name}(${parameters});`);
      } catch (cause) {
        throw new Error(`%${name} needs "// Flags: --allow-natives-syntax" in the test`, { cause });
      }
      return apply(compiled, undefined, args);
    };
  }

  const getOptimizationStatus = native("GetOptimizationStatus", "f, sync");
  const optimizeOnNextCall = native("OptimizeFunctionOnNextCall", "f");
  const isMode = (bit) => (getOptimizationStatus(undefined, "") & bit) !== 0;

  function statusOf(assertion, f, sync = "") {
    const status = getOptimizationStatus(f, sync);
    if (!(status & Status.kIsFunction)) mismatch(assertion, "a function", f);
    return status;
  }

  function checkTier(assertion, f, status, label, skipIfMaybeDeopted) {
    // Under forced deoptimization, a function may be in either tier at any time.
    if (skipIfMaybeDeopted && status & Status.kMaybeDeopted) return;
    const wanted = assertion === assertOptimized;
    if (wanted === ((status & Status.kOptimized) !== 0)) return;
    fail(assertion, `${label ? `${label}: ` : ""}expected ${prettyPrinted(f)} ${wanted ? "" : "not "}to be optimized`);
  }

  function assertOptimized(f, sync, label, skipIfMaybeDeopted = true) {
    if (isMode(Status.kLiteMode)) {
      print("Skipped: this build has no optimizer.");
      quit(0);
    }
    if (isMode(Status.kNeverOptimize)) fail(assertOptimized, 'a test that expects optimization needs "// Flags: --opt"');
    checkTier(assertOptimized, f, statusOf(assertOptimized, f, sync), label, skipIfMaybeDeopted);
  }

  function assertUnoptimized(f, sync, label, skipIfMaybeDeopted = true) {
    if (isMode(Status.kAlwaysOptimize)) {
      fail(assertUnoptimized, 'a test that expects no optimization needs "// Flags: --no-always-opt"');
    }
    checkTier(assertUnoptimized, f, statusOf(assertUnoptimized, f, sync), label, skipIfMaybeDeopted);
  }

  /** Like `assertOptimized`, for a test whose results are worth checking where there is no optimizer too. */
  function expectOptimized(f, label) {
    if (isMode(Status.kNeverOptimize) || isMode(Status.kMaybeDeopted) || statusOf(expectOptimized, f) & Status.kOptimized) return;
    fail(expectOptimized, `${label ? `${label}: ` : ""}expected ${prettyPrinted(f)} to be optimized`);
  }

  /** The same for a loop: `status` is what `%GetOptimizationStatus` gave for its function while it ran. */
  function expectOptimizedFrame(status, label) {
    if (status & (Status.kNeverOptimize | Status.kMaybeDeopted | Status.kTopmostFrameIsTurboFanned)) return;
    fail(expectOptimizedFrame, `${label ? `${label}: ` : ""}expected the loop to run in optimized code`);
  }

  /** A predicate on functions: whether those of their status bits that are in `mask` are exactly `bits`. */
  function tierPredicate(mask, bits = mask) {
    return function predicate(f) {
      return (statusOf(predicate, f) & mask) === bits;
    };
  }

  /** Makes `assertion` take functions for its first `count` arguments, and check what they return once optimized. */
  const onceOptimized = (assertion, count) => (...args) => {
    for (let i = 0; i < count; i++) {
      const f = args[i];
      f();
      f();
      optimizeOnNextCall(f);
      args[i] = f();
    }
    apply(assertion, undefined, args);
  };

  Object.assign(globalThis, {
    MjsUnitAssertionError, deepEquals, failWithMessage, formatFailureText, prettyPrinted,

    assertArrayEquals, assertContains, assertEquals, assertEqualsDelta, assertFalse, assertInstanceof, assertMatches,
    assertNotEquals, assertNotNull, assertNotSame, assertNull, assertPropertiesEqual, assertSame,
    assertToStringEquals, assertTrue, assertUnreachable,

    assertDoesNotThrow, assertPromiseResult, assertThrows, assertThrowsAsync, assertThrowsEquals,

    assertOptimized, assertUnoptimized, expectOptimized, expectOptimizedFrame,
    V8OptimizationStatus: Status,
    isAlwaysOptimize: () => isMode(Status.kAlwaysOptimize),
    isNeverOptimize: () => isMode(Status.kNeverOptimize),
    isNeverOptimizeLiteMode: () => isMode(Status.kLiteMode),
    isInterpreted: tierPredicate(Status.kInterpreted | Status.kOptimized, Status.kInterpreted),
    isOptimized: tierPredicate(Status.kOptimized),
    isTurboFanned: tierPredicate(Status.kOptimized | Status.kTurboFanned),

    assertEqualsDeltaF: onceOptimized(assertEqualsDelta, 2),
    assertEqualsF: onceOptimized(assertEquals, 2),
    assertFalseF: onceOptimized(assertFalse, 1),
    assertNotEqualsF: onceOptimized(assertNotEquals, 2),
    assertNotNullF: onceOptimized(assertNotNull, 1),
    assertNullF: onceOptimized(assertNull, 1),
    assertTrueF: onceOptimized(assertTrue, 1),
  });
})(function (code) {
  return eval(code);
});
