import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

import js from "@eslint/js";
import globals from "globals";

const TESTS = "{js-tests/*,crates/*/tests}/**/*.{js,mjs}";

const readonly = (names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

const shellGlobals = readonly([
  ...["print", "write", "load", "read", "readbuffer", "readline", "writeFile", "quit", "arguments", "Realm", "d8", "gc"],
  ...Object.keys(globals["shared-node-browser"]),
  ...["$262", "Temporal"],
]);

/** The names that the test harness defines, found by running it. */
function harnessGlobals() {
  const sandbox = {};
  runInNewContext(readFileSync(new URL("../../js-tests/mjsunit.js", import.meta.url), "utf8"), sandbox);
  return readonly(Object.keys(sandbox));
}

/** Turns `%Name(...)` into a call that ESLint can parse and knows the callee of, at the same offsets. */
const maskNatives = {
  preprocess: (text) => [text.replace(/%\w+(?=\()/g, (native) => "eval".padEnd(native.length))],
  postprocess: (messages) => messages.flat(),
};

export default [
  { ignores: ["target/", "crates/cli/src/test_runner/mjsunit.js"] },
  {
    ignores: [TESTS],
    rules: {
      ...js.configs.recommended.rules,
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { varsIgnorePattern: "^_$" }],
    },
  },
  { linterOptions: { reportUnusedDisableDirectives: "error" }, languageOptions: { globals: shellGlobals } },
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["crates/minijs/src/tiering/viewer/*"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.cjs", "tools/lint/*", "benches/wasm/**"], languageOptions: { globals: globals.node } },
  {
    files: ["benches/libraries/*", "benches/support/*"],
    languageOptions: { globals: readonly(["ts", "acorn", "marked", "_", "BenchmarkSuite", "std"]) },
  },
  // An idiom is written as programs write it, whether or not that is good style.
  { files: ["benches/idioms/*"], rules: { "no-prototype-builtins": "off", "no-extra-boolean-cast": "off" } },
  { files: ["benches/packages/**"], languageOptions: { globals: readonly(["measure"]) } },
  {
    files: ["crates/node/js/**"],
    languageOptions: { sourceType: "commonjs", globals: readonly(["binding"]) },
    // A program may replace or delete these globals, so the built-in modules require them.
    rules: { "no-restricted-globals": ["error", "Buffer", "process", "console", "setTimeout", "setImmediate"] },
  },
  { files: ["crates/node/tests/**"], languageOptions: { globals: globals.node } },
  {
    files: [TESTS],
    processor: maskNatives,
    languageOptions: { globals: harnessGlobals() },
    // Tests do on purpose most of what the recommended rules forbid. These catch a test that means something else.
    rules: { "no-undef": "error", "no-unexpected-multiline": "error", "no-irregular-whitespace": "error" },
  },
];
