const assert = require("node:assert");
const { once } = require("node:events");
const os = require("node:os");
const { project, run } = require("../support/project.js");

const outcome = ({ status, stdout }) => [status, stdout.trimEnd()];

require("../support/suite.js")({
  "every word after the file is the script's"() {
    const folder = project({ "a.js": "console.log(JSON.stringify(process.argv.slice(1)))" });
    const words = ["--nofoo_bar", "--", "-e", "--help", ""];
    for (const flags of [[], ["--no-warnings"]]) {
      assert.deepStrictEqual(JSON.parse(run([...flags, "a", ...words], { cwd: folder }).stdout), [`${folder}/a`, ...words]);
    }
  },

  "the environment holds strings, which children inherit"() {
    process.env.MINIJS_TEST = 1;
    assert.strictEqual(process.env.MINIJS_TEST, "1");
    assert.deepStrictEqual(outcome(run(["-p", "process.env.MINIJS_TEST"])), [0, "1"]);
    delete process.env.MINIJS_TEST;
    assert.ok(!("MINIJS_TEST" in process.env));
  },

  "beforeExit can carry on, and exit sees the status"() {
    const source = `process.once('beforeExit', () => setTimeout(() => (process.exitCode = 3)));
      process.on('exit', (status) => console.log(status))`;
    assert.deepStrictEqual(outcome(run(source)), [3, "3"]);
  },

  "exit runs no finally block, and loses no output"() {
    const source = "try { fs.writeSync(1, 'a'); process.stdout.write('b'); process.exit(4) } finally { console.log('no') }";
    assert.deepStrictEqual(outcome(run(source)), [4, "ab"]);
  },

  "listeners take uncaught exceptions and rejections"() {
    const source = `const steps = [
        () => { throw new Error('b') },
        () => Promise.reject(new Error('c')),
        () => process.on('unhandledRejection', (reason, promise) => console.log(reason, promise instanceof Promise)) && Promise.reject('d'),
      ];
      process.on('uncaughtException', (error, origin) => console.log(error.message, origin) ?? setTimeout(steps.shift()));
      throw new Error('a')`;
    assert.deepStrictEqual(outcome(run(source)), [0, "a uncaughtException\nb uncaughtException\nc unhandledRejection\nd true"]);
  },

  "without listeners they end the process"() {
    const failed = run("process.on('exit', console.log); setInterval(() => {}, 1e6); Promise.reject(new Error('lost'))");
    assert.deepStrictEqual(outcome(failed), [1, "1"]);
    assert.match(failed.stderr, /Error: lost/);
    assert.strictEqual(run(["a.mjs"], { cwd: project({ "a.mjs": "await new Promise(() => {})" }) }).status, 13);
  },

  "standard input streams through, and console.log goes by way of stdout.write"() {
    const input = "é".repeat(200_000);
    assert.ok(run("process.stdin.pipe(process.stdout)", { input }).stdout === input);
    const source = "const { write } = process.stdout; process.stdout.write = (text) => write.call(process.stdout, `<${text}`); console.log(1)";
    assert.deepStrictEqual(outcome(run(source)), [0, "<1"]);
  },

  async "a signal reaches its listener, and ends a process that has none"() {
    const keeper = setInterval(() => {}, 1e6);
    const signalled = once(process, "SIGUSR2");
    process.kill(process.pid, "SIGUSR2");
    assert.deepStrictEqual(await signalled, ["SIGUSR2", os.constants.signals.SIGUSR2]);
    clearInterval(keeper);
    const source = "const f = () => {}; process.on('SIGINT', f).off('SIGINT', f).kill(process.pid, 'SIGINT'); setTimeout(f, 1e5)";
    assert.strictEqual(run(source).signal, "SIGINT");
  },

  "describes itself"() {
    assert.strictEqual(Object.prototype.toString.call(process), "[object process]");
    assert.ok(process.hrtime(process.hrtime())[0] >= 0 && process.hrtime.bigint() > 0n);
    assert.ok(process.memoryUsage().heapUsed > 0 && process.memoryUsage.rss() > 0 && process.cpuUsage().user >= 0);
    assert.throws(() => process.chdir("/none/none"), { code: "ENOENT", syscall: "chdir" });
    assert.throws(() => (process.exitCode = "x"), { code: "ERR_INVALID_ARG_TYPE" });
  },

  async "warnings are events, and are printed"() {
    const source = "process.on('warning', (w) => console.log(w.name, w.code)).emitWarning('text', { type: 'Kind', code: 'C' })";
    const result = run(source);
    assert.deepStrictEqual(outcome(result), [0, "Kind C"]);
    assert.match(result.stderr, /\[C\] Kind: text/);
  },
});
