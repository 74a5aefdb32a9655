const assert = require("node:assert");
const { project, output, run } = require("../support/project.js");

const tests = {
  "each kind of file runs, and imports the others"() {
    const files = {
      "main.ts": "import { twice, type Size } from './a.mts'; import b from './b.cts'; console.log(twice<Size>(b as Size))",
      "a.mts": "export type Size = number; export function twice<T>(this: void, value?: T): T[] { return [value!, value!] }",
      "b.cts": "interface I { a: 1 }\nconst value: number = 2; module.exports = value",
    };
    assert.strictEqual(output(files), "[ 2, 2 ]");
  },

  "an error has the line and the column that it has in the source"() {
    const cwd = project({ "a.ts": "type A = {\n  é: 1 };\nconst a: A = null!; throw new Error()" });
    assert.match(run(["a.ts"], { cwd }).stderr, /a\.ts:3:27/);
  },

  "what needs code to be generated is refused"() {
    const result = run(["a.ts"], { cwd: project({ "a.ts": "console.log(1); enum A { B }" }) });
    assert.deepStrictEqual([result.status, result.stdout], [1, ""]);
    assert.match(result.stderr, /enum/);
  },
};

if (process.features.typescript) require("../support/suite.js")(tests);
