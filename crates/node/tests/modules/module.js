const assert = require("node:assert");
const fs = require("node:fs");
const Module = require("node:module");
const { pathToFileURL } = require("node:url");
const { project, output, run } = require("../support/project.js");

function open(files) {
  const folder = project(files);
  const load = (name) => import(`${pathToFileURL(folder)}/${name}`);
  return { folder, require: Module.createRequire(`${folder}/main.js`), load };
}

require("../support/suite.js")({
  "require tries extensions and folders, and caches"() {
    const { folder, require } = open({
      "a.js": "#!/bin/sh\nexports.self = this === exports; return;",
      "data.json": "\uFEFF[1]",
      "lib/index.js": "module.exports = __dirname",
      "node_modules/old/package.json": { main: "source/start" },
      "node_modules/old/source/start.js": "module.exports = 'old'",
      "c#/x.js": "module.exports = 'sharp'",
    });
    assert.deepStrictEqual(["./data", "./lib", "old", "./c#/x"].map(require), [[1], `${folder}/lib`, "old", "sharp"]);
    const first = require("./a");
    assert.ok(first.self && require("./a.js") === first);
    delete require.cache[require.resolve("./a")];
    assert.notStrictEqual(require("./a"), first);
  },

  "a cycle sees unfinished exports, and a failure is not cached"() {
    const { require } = open({
      "a.js": "exports.early = 1; exports.seen = require('./b'); exports.late = 2",
      "b.js": "module.exports = Object.keys(require('./a'))",
      "bad.js": "throw new Error(globalThis.tries = (globalThis.tries ?? 0) + 1)",
    });
    assert.deepStrictEqual(require("./a").seen, ["early"]);
    assert.throws(() => require("./bad"), { message: "1" });
    assert.throws(() => require("./bad"), { message: "2" });
  },

  "a file that was missing is found once it has been written"() {
    const { folder, require } = open();
    assert.throws(() => require("./late"), { code: "MODULE_NOT_FOUND", requireStack: [`${folder}/main.js`] });
    fs.writeFileSync(`${folder}/late.js`, "module.exports = 1");
    assert.strictEqual(require("./late"), 1);
  },

  async "exports, imports and conditions choose the file"() {
    const { require, load } = open({
      "package.json": { imports: { "#own": "./own.js", "#fs": "fs" } },
      "own.js": "module.exports = 'own'",
      "main.mjs": "export { default as both } from 'dual'; export { default as own } from '#own'",
      "node_modules/dual/package.json": { exports: { ".": { import: "./i.mjs", require: "./r.cjs" }, "./x/*": "./*.cjs" } },
      "node_modules/dual/i.mjs": "export default 'import'",
      "node_modules/dual/r.cjs": "module.exports = 'require'",
    });
    assert.deepStrictEqual(["dual", "dual/x/r", "#own"].map(require), ["require", "require", "own"]);
    assert.deepStrictEqual({ ...(await load("main.mjs")) }, { both: "import", own: "own" });
    assert.throws(() => require("dual/r.cjs"), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" });
    assert.throws(() => require("#none"), { code: "ERR_PACKAGE_IMPORT_NOT_DEFINED" });
  },

  "a linked package finds its dependencies from its real place"() {
    const { folder, require } = open({
      "store/node_modules/a/index.js": "module.exports = require('b')",
      "store/node_modules/b/index.js": "module.exports = __filename",
      "node_modules/.keep": "",
    });
    fs.symlinkSync("../store/node_modules/a", `${folder}/node_modules/a`);
    assert.strictEqual(require("a"), `${folder}/store/node_modules/b/index.js`);
  },

  async "CommonJS has named exports, and runs in its turn"() {
    const { load } = open({
      "main.mjs": "import './first.mjs'; export * from './index.cjs'; export { default } from './index.cjs'",
      "first.mjs": "globalThis.first = 'ran'",
      "index.cjs": "module.exports = require('./inner.cjs')",
      "inner.cjs": "exports.order = globalThis.first",
    });
    const namespace = await load("main.mjs");
    assert.deepStrictEqual([namespace.order, namespace.default], ["ran", { order: "ran" }]);
  },

  async "require takes an ES module that does not await"() {
    const { require, load } = open({
      "plain.js": "export const a = {}; export default 2",
      "waits.mjs": "await 0",
      "whole.mjs": "const a = 1; export { a as 'module.exports' }",
    });
    assert.deepStrictEqual(Object.keys(require("./plain")), ["__esModule", "a", "default"]);
    assert.strictEqual(require("./plain").a, (await load("plain.js")).a);
    assert.strictEqual(require("./whole.mjs"), 1);
    assert.throws(() => require("./waits.mjs"), { code: "ERR_REQUIRE_ASYNC_MODULE" });
  },

  async "an import names its file exactly, and its failures have codes"() {
    const { folder, load } = open({ "a.mjs": "import 'none'", "d/index.js": "", "j.json": "1", "s.css": "", "q.mjs": "" });
    const message = `Cannot find package 'none' imported from ${folder}/a.mjs`;
    await assert.rejects(load("a.mjs"), { code: "ERR_MODULE_NOT_FOUND", message });
    await assert.rejects(load("d/index"), { code: "ERR_MODULE_NOT_FOUND" });
    await assert.rejects(load("d"), { code: "ERR_UNSUPPORTED_DIR_IMPORT" });
    await assert.rejects(load("j.json"), { code: "ERR_IMPORT_ATTRIBUTE_MISSING" });
    await assert.rejects(load("s.css"), { code: "ERR_UNKNOWN_FILE_EXTENSION" });
    await assert.rejects(import("node:internal/loop"), { code: "ERR_UNKNOWN_BUILTIN_MODULE" });
    assert.notStrictEqual(await load("q.mjs?1"), await load("q.mjs?2"));
    assert.strictEqual((await import("data:text/javascript,export default 1")).default, 1);
  },

  async "import.meta describes the file"() {
    const { folder, load } = open({ "package.json": { type: "module" }, "m.js": "export default import.meta" });
    const meta = (await load("m.js")).default;
    assert.deepStrictEqual([meta.dirname, meta.filename, meta.main], [folder, `${folder}/m.js`, false]);
    assert.strictEqual(meta.resolve("./none.js"), pathToFileURL(`${folder}/none.js`).href);
    assert.strictEqual(meta.resolve("fs"), "node:fs");
  },

  "the main file knows that it is"() {
    assert.strictEqual(output({ "a.js": "console.log(require.main === module, module.id)" }), "true .");
    assert.strictEqual(output({ tool: "console.log(import.meta.main)", "package.json": { type: "module" } }), "true");
  },

  "a file without an extension has the type of the nearest package.json"() {
    const files = {
      "node_modules/a/bin/tool": "console.log(typeof require)",
      "node_modules/a/bin/package.json": { type: "commonjs" },
      "node_modules/a/package.json": { type: "module" },
    };
    assert.strictEqual(output(files), "function");
  },

  "a preloaded hook transforms what is loaded"() {
    const hook = `const usual = require.extensions['.js'];
      require.extensions['.loud'] = (module, name) => {
        const compile = module._compile;
        module._compile = (code) => compile.call(module, code.toLowerCase(), name);
        usual(module, name);
      };`;
    const files = { "a.loud": "CONSOLE.LOG(REQUIRE('./B'))", "b.loud": "EXPORTS.B = 1", "hook.js": hook };
    assert.strictEqual(output(files, ["-r", "./hook.js"]), "{ b: 1 }");
  },

  "a stack trace follows a source map"() {
    const map = { version: 3, sources: ["../src/a.ts"], names: [], mappings: ";AASI" };
    const files = { "out/a.js": "\nthrow new Error()\n//# sourceMappingURL=a.js.map", "out/a.js.map": map };
    const folder = project(files);
    assert.ok(run(["--enable-source-maps", `${folder}/out/a.js`]).stderr.includes(`${folder}/src/a.ts:10:5`));
  },

  "every built-in module loads"() {
    assert.ok(Module.isBuiltin("node:fs") && !Module.isBuiltin("internal/loop"));
    for (const name of ["http", "https", "net", "tls", "dns", "worker_threads", "cluster", "v8", "constants"]) {
      assert.ok(Module.builtinModules.includes(name) && Object.keys(require(name)).length > 0, name);
    }
    assert.deepStrictEqual(["1.2.3.4", "::1", "1.2.3"].map(require("net").isIP), [4, 6, 0]);
  },
});
