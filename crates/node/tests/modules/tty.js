const assert = require("node:assert");
const tty = require("node:tty");
const { run } = require("../support/project.js");

require("../support/suite.js")({
  "a pipe is not a terminal"() {
    assert.strictEqual(run(["-p", "[tty.isatty(1), process.stdout.isTTY, tty.isatty(-1)].join()"]).stdout, "false,,false\n");
  },

  "the depth of colour follows the environment"() {
    const environments = [{ TERM: "dumb" }, { TERM: "xterm" }, { TERM: "xterm-256color" }, { FORCE_COLOR: "3" }, { NO_COLOR: "1" }];
    assert.deepStrictEqual(environments.map((env) => tty.WriteStream.prototype.getColorDepth(env)), [1, 4, 8, 24, 1]);
  },
});
