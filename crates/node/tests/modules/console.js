const assert = require("node:assert/strict");
const { Console } = require("node:console");
const { Writable } = require("node:stream");

const sink = (list) => new Writable({ write: (chunk, _, done) => done(void list.push(String(chunk))) });

require("../support/suite.js")({
  "a console writes to its two streams, with its options"() {
    const output = [];
    const errors = [];
    const { log, warn, group, count } = new Console({
      stdout: sink(output),
      stderr: sink(errors),
      groupIndentation: 1,
      inspectOptions: { depth: 0 },
    });
    group("%d", 1);
    log({ a: {}, b: [1] }, "x\ny");
    count();
    warn("careful");
    assert.deepEqual(output, ["1\n", " { a: {}, b: [Array] } x\n y\n", " default: 1\n"]);
    assert.deepEqual(errors, [" careful\n"]);
    assert.throws(() => new Console({}), { code: "ERR_CONSOLE_WRITABLE_STREAM" });
  },

  "a subclass's methods win"() {
    class Loud extends Console {
      log(text) {
        super.log(text.toUpperCase());
      }
    }
    const output = [];
    const { log } = new Loud(sink(output));
    log("a");
    assert.deepEqual(output, ["A\n"]);
  },

  "the global console goes through the write method of standard output"() {
    const output = [];
    process.stdout.write = (text) => output.push(text);
    console.log("%s", "a", Buffer.of(1));
    delete process.stdout.write;
    assert.deepEqual(output, ["a <Buffer 01>\n"]);
    assert.ok(require("node:console") === console && console instanceof Console);
  },
});
