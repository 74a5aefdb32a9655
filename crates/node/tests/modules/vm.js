const assert = require("node:assert");
const vm = require("node:vm");

require("../support/suite.js")({
  "a context and its sandbox see each other's changes"() {
    const sandbox = vm.createContext({ count: 1, gone: 1 });
    vm.runInContext("count++; var declared = 2; assigned = 3; let hidden = 4; delete globalThis.gone", sandbox);
    assert.deepStrictEqual(sandbox, { count: 2, declared: 2, assigned: 3 });
    Object.assign(sandbox, { declared: 20, added: 100 });
    assert.strictEqual(vm.runInContext("declared + added + hidden", sandbox), 124);
    vm.runInContext("() => count++", sandbox)();
    assert.strictEqual(sandbox.count, 3);
  },

  "a context has built-in objects of its own, and none of node's"() {
    assert.ok(!(vm.runInNewContext("[]") instanceof Array));
    assert.strictEqual(vm.runInNewContext("typeof process + typeof require + typeof setTimeout"), "undefined".repeat(3));
    assert.throws(() => vm.runInContext("1", {}), { code: "ERR_INVALID_ARG_TYPE" });
  },

  "a script is checked when it is made, and runs many times"() {
    assert.throws(() => new vm.Script("1 +"), SyntaxError);
    const script = new vm.Script("typeof x");
    assert.deepStrictEqual([script.runInNewContext({ x: 1 }), script.runInThisContext()], ["number", "undefined"]);
    assert.match(vm.runInThisContext("new Error().stack", { filename: "named.js", lineOffset: 4 }), /named\.js:5:1/);
  },

  "a timeout is an error that can be caught"() {
    assert.throws(() => vm.runInNewContext("for (;;);", {}, { timeout: 10 }), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
  },

  "compiles a function's body"() {
    assert.strictEqual(vm.compileFunction("return a + b", ["a"], { parsingContext: vm.createContext({ b: 2 }) })(1), 3);
  },
});
