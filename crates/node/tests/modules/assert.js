const assert = require("node:assert");

/** What `action` throws, found without the assertions that are under test. */
function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  return undefined;
}

function check(condition, what) {
  if (!condition) throw new Error(`wrong: ${what}`);
}

function cycle(value) {
  const object = { value };
  object.self = object;
  return object;
}

const symbol = Symbol("s");

require("../support/suite.js")({
  "deep comparisons tell strict, loose and different apart"() {
    const rows = [
      ["strict", [NaN, { a: [1] }], [NaN, { a: [1] }]],
      ["strict", cycle(1), cycle(1)],
      ["strict", new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])],
      [
        "strict",
        new Map([
          [{}, 1],
          [{}, 2],
        ]),
        new Map([
          [{}, 2],
          [{}, 1],
        ]),
      ],
      ["loose", [1, null], ["1", undefined]],
      ["loose", [0], [-0]],
      ["loose", Object.create(null), {}],
      ["loose", { [symbol]: 1 }, { [symbol]: 2 }],
      ["loose", Buffer.from("a"), Uint8Array.of(97)],
      ["loose", new Set([1]), new Set(["1"])],
      ["different", cycle(1), cycle(2)],
      ["different", { a: undefined }, { b: undefined }],
      ["different", Array(1), [undefined]],
      ["different", [], {}],
      ["different", new Date(1), new Date(2)],
      ["different", /a/g, /a/i],
      ["different", new Error("a"), new Error("b")],
      ["different", Object(1), Object(2)],
      ["different", new ArrayBuffer(1), Uint8Array.of(1).buffer],
      ["different", new Set([{}, {}]), new Set([{}, { a: 1 }])],
      ["different", new Map([[1, 2]]), new Map([[1, 3]])],
    ];
    rows.forEach(([kind, left, right], index) => {
      const passes = (name) => thrownBy(() => assert[name](left, right)) === undefined;
      check(
        passes("deepStrictEqual") === (kind === "strict") && passes("notDeepStrictEqual") === (kind !== "strict"),
        `strict ${index}`,
      );
      check(
        passes("deepEqual") === (kind !== "different") && passes("notDeepEqual") === (kind === "different"),
        `loose ${index}`,
      );
    });
  },

  "a failure has node's fields and words"() {
    const error = thrownBy(() => assert.strictEqual(1, 2));
    check(
      error instanceof assert.AssertionError && error.name === "AssertionError" && error.code === "ERR_ASSERTION",
      "class",
    );
    check(
      error.actual === 1 && error.expected === 2 && error.operator === "strictEqual" && error.generatedMessage,
      "fields",
    );
    const rows = [
      [() => assert.strictEqual(1, 2), "Expected values to be strictly equal:\n\n1 !== 2\n"],
      [() => assert.strict.equal(1, "1", "mine"), "mine"],
      [() => assert.equal(1, 2), "1 == 2"],
      [() => assert.notStrictEqual(1, 1), 'Expected "actual" to be strictly unequal to: 1'],
      [
        () => assert.deepStrictEqual([1, 2], [1, 3]),
        "Expected values to be strictly deep-equal:\n+ actual - expected\n\n  [\n    1,\n+   2\n-   3\n  ]",
      ],
      [() => assert.ok(symbol === ")"), 'The expression evaluated to a falsy value:\n\n  assert.ok(symbol === ")")\n'],
      [() => assert.match("a", /b/), "The input did not match the regular expression /b/. Input:\n\n'a'\n"],
      [() => assert.throws(() => {}, TypeError), "Missing expected exception (TypeError)."],
      [() => assert.ifError(new Error("no")), "ifError got unwanted exception: no"],
      [() => assert.fail(), "Failed"],
    ];
    for (const [action, message] of rows) check(thrownBy(action)?.message.startsWith(message), message);
  },

  async "an error is matched by class, pattern, function or properties"() {
    const fail = () => {
      throw Object.assign(new RangeError("too far"), { code: 7 });
    };
    for (const right of [RangeError, /far/, (error) => error.code === 7, { code: 7, message: /^too/ }]) {
      assert.throws(fail, right);
      await assert.rejects(async () => fail(), right);
    }
    for (const wrong of [TypeError, /near/, () => 1, { code: 8 }, { absent: undefined }]) {
      check(thrownBy(() => assert.throws(fail, wrong))?.code === "ERR_ASSERTION", String(wrong));
    }
    check(thrownBy(() => assert.doesNotThrow(fail)).code === "ERR_ASSERTION", "doesNotThrow");
    check(thrownBy(() => assert.doesNotThrow(fail, TypeError)).code === 7, "another error passes through");
    check(
      (await assert.rejects(Promise.resolve()).catch((error) => error)).message === "Missing expected rejection.",
      "rejects",
    );
  },
});
