const assert = require("node:assert");
const { execFileSync } = require("node:child_process");
const os = require("node:os");

require("../support/suite.js")({
  "agrees with uname"() {
    assert.strictEqual(execFileSync("uname", ["-snrm"]).toString(), `${os.type()} ${os.hostname()} ${os.release()} ${os.machine()}\n`);
  },

  "takes its folders from the environment"() {
    Object.assign(process.env, { TMPDIR: "/some/where/", HOME: "/home/é" });
    assert.deepStrictEqual([os.tmpdir(), os.homedir()], ["/some/where", "/home/é"]);
  },

  "describes the machine"() {
    assert.ok(os.totalmem() >= os.freemem() && os.availableParallelism() >= 1);
    assert.deepStrictEqual(Object.keys(os.cpus()[0].times), ["user", "nice", "sys", "idle", "irq"]);
    assert.deepStrictEqual([os.constants.signals.SIGKILL, os.constants.errno.ENOENT, os.loadavg().length], [9, 2, 3]);
  },
});
