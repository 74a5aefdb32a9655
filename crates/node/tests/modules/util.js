const assert = require("node:assert/strict");
const util = require("node:util");

require("../support/suite.js")({
  "format fills in its directives"() {
    assert.equal(util.format("%s=%d %j %%", "a", "4", { b: 1 }, [2]), 'a=4 {"b":1} % [ 2 ]');
    assert.equal(util.formatWithOptions({ colors: true }, 1), "\x1b[33m1\x1b[39m");
  },

  "inspect takes options, in both forms and by default"() {
    const nested = { b: { c: { d: { e: 1 } } }, a: 1 };
    assert.equal(util.inspect(nested), "{ b: { c: { d: [Object] } }, a: 1 }");
    assert.equal(util.inspect(nested, false, 0), "{ b: [Object], a: 1 }");
    assert.equal(util.inspect(nested, { depth: 0, sorted: true, compact: false }), "{\n  a: 1,\n  b: [Object]\n}");
    util.inspect.defaultOptions.depth = 0;
    assert.equal(util.format(nested), "{ b: [Object], a: 1 }");
    util.inspect.defaultOptions.depth = 2;
    const custom = {
      [util.inspect.custom]: (depth, options, inspect) => `${options.stylize("x", "special")} ${depth} ${inspect("y")}`,
    };
    assert.equal(util.inspect([custom]), "[ x 1 'y' ]");
  },

  async "promisify and callbackify are each other's opposite"() {
    const halve = util.promisify(function (number, callback) {
      callback(number % 2 ? new RangeError("odd") : null, number / this.divisor);
    });
    assert.equal(await halve.call({ divisor: 2 }, 4), 2);
    await assert.rejects(halve.call({}, 3), RangeError);
    const custom = () => {};
    assert.equal(util.promisify(Object.assign(() => {}, { [util.promisify.custom]: custom })), custom);
    await assert.rejects(util.promisify(util.callbackify(() => Promise.reject(0)))(), {
      code: "ERR_FALSY_VALUE_REJECTION",
      reason: 0,
    });
  },

  "types are not fooled by prototypes or tags"() {
    const { types } = util;
    const samples = {
      isDate: new Date(),
      isRegExp: /a/,
      isMap: new Map(),
      isWeakSet: new WeakSet(),
      isPromise: Promise.resolve(),
      isNativeError: new TypeError(),
      isSetIterator: new Set().values(),
      isGeneratorObject: (function* () {})(),
      isAsyncFunction: async () => {},
      isBoxedPrimitive: Object(1n),
      isAnyArrayBuffer: new SharedArrayBuffer(1),
      isUint8Array: Buffer.alloc(1),
    };
    for (const [test, sample] of Object.entries(samples)) {
      assert.ok(types[test](sample), test);
      assert.ok(!types[test](Object.create(sample)) && !types[test](null), test);
    }
    assert.ok(types.isProxy(new Proxy({}, {})) && !types.isProxy({}));
  },

  "parseArgs reads groups, values and positionals"() {
    const options = {
      force: { type: "boolean", short: "f" },
      tag: { type: "string", short: "t", multiple: true },
      to: { type: "string", default: "." },
    };
    const parse = (...args) => util.parseArgs({ args, options, allowPositionals: true });
    const { values, positionals } = parse("-fta", "x", "--tag=b", "--tag", "c", "--", "-f");
    assert.deepEqual([{ ...values }, positionals], [{ force: true, tag: ["a", "b", "c"], to: "." }, ["x", "-f"]]);
    assert.throws(() => parse("--what"), { code: "ERR_PARSE_ARGS_UNKNOWN_OPTION" });
    assert.throws(() => parse("--tag"), { message: "Option '-t, --tag <value>' argument missing" });
    assert.throws(() => parse("--tag", "-f"), /is ambiguous/);
    assert.throws(() => util.parseArgs({ args: ["x"] }), { code: "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL" });
  },

  "text is styled and stripped"() {
    const styled = util.styleText("red", "a", { validateStream: false });
    assert.equal(styled, "\x1b[31ma\x1b[39m");
    assert.equal(util.stripVTControlCharacters(`${styled}\x1b]8;;http://a\x07b\x1b[2K`), "ab");
    assert.throws(() => util.styleText("plaid", "a"), { code: "ERR_INVALID_ARG_VALUE" });
  },

  "a deprecated class warns once, and is still a class"() {
    const warnings = [];
    process.emitWarning = (message) => warnings.push(message);
    class Thing {}
    const Deprecated = util.deprecate(Thing, "old");
    assert.ok(new Deprecated() instanceof Thing && new Deprecated() instanceof Deprecated);
    assert.deepEqual(warnings, ["old"]);
  },

  "the small functions"() {
    assert.deepEqual({ ...util.parseEnv('A=1 # one\n# B=2\nexport C="x\\ny"\n') }, { A: "1", C: "x\ny" });
    assert.equal(util.getSystemErrorName(-2), "ENOENT");
    assert.equal(util.toUSVString("\ud800"), "\ufffd");
    assert.equal(util.debuglog("nobody").enabled, false);
    assert.ok(util.isDeepStrictEqual([{ a: 1 }], [{ a: 1 }]) && !util.isDeepStrictEqual([1], ["1"]));
  },
});
