const assert = require("node:assert");
const { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const { promisify } = require("node:util");
const { project } = require("../support/project.js");

require("../support/suite.js")({
  async "arguments never pass through a shell"() {
    const word = "$HOME; `echo no` * 'é'";
    assert.strictEqual(execFileSync("printf", ["%s", word], { encoding: "utf8" }), word);
    assert.strictEqual((await promisify(execFile)("printf", ["%s", word])).stdout, word);
  },

  async "more than a pipe holds goes both ways"() {
    const input = Buffer.alloc(500_000, "abc");
    assert.ok(spawnSync("cat", { input }).stdout.equals(input));
    const child = spawn("cat");
    child.stdin.end(input);
    const [chunks, ending] = await Promise.all([Array.fromAsync(child.stdout), once(child, "close")]);
    assert.ok(Buffer.concat(chunks).equals(input));
    assert.deepStrictEqual(ending, [0, null]);
  },

  async "a failure carries the status and the output"() {
    const command = "echo out; echo err >&2; exit 3";
    await assert.rejects(promisify(exec)(command), { code: 3, stdout: "out\n", message: `Command failed: ${command}\nerr\n` });
    assert.throws(() => execSync(command, { stdio: "pipe", encoding: "utf8" }), { status: 3, stderr: "err\n" });
  },

  async "a missing program is an error event"() {
    const expected = { code: "ENOENT", syscall: "spawn minijs-none", spawnargs: ["a"] };
    await assert.rejects(once(spawn("minijs-none", ["a"]), "close"), expected);
    assert.strictEqual(spawnSync("minijs-none").error.code, "ENOENT");
  },

  async "limits and signals end a child"() {
    const timedOut = spawnSync("sleep", ["100"], { timeout: 10 });
    assert.deepStrictEqual([timedOut.error.code, timedOut.signal], ["ETIMEDOUT", "SIGTERM"]);
    assert.strictEqual(spawnSync("yes", { maxBuffer: 10 }).error.code, "ENOBUFS");
    await assert.rejects(promisify(execFile)("yes", { maxBuffer: 4 }), { code: "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", stdout: "y\ny\n" });
    const child = spawn("sleep", ["100"]);
    assert.ok(child.kill("SIGKILL"));
    assert.deepStrictEqual(await once(child, "exit"), [null, "SIGKILL"]);
  },

  "a child has the folder, environment and descriptors that it is given"() {
    const cwd = project();
    const options = { cwd, env: { A: 1 }, stdio: ["ignore", "pipe", "ignore", "pipe"], encoding: "utf8" };
    assert.deepStrictEqual(spawnSync("/bin/sh", ["-c", "pwd; echo $A$HOME >&3"], options).output, [null, `${cwd}\n`, null, "1\n"]);
  },

  async "fork exchanges messages"() {
    const folder = project({ "child.js": "process.on('message', (message) => process.send([process.argv[2], message]))" });
    const child = fork(`${folder}/child.js`, ["word"]);
    child.send({ text: "a\nb" });
    assert.deepStrictEqual((await once(child, "message"))[0], ["word", { text: "a\nb" }]);
    child.disconnect();
    assert.deepStrictEqual(await once(child, "exit"), [0, null]);
  },
});
