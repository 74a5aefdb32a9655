const assert = require("node:assert");
const { once } = require("node:events");
const fs = require("node:fs");
const { pipeline } = require("node:stream/promises");
const { pathToFileURL } = require("node:url");
const { promisify } = require("node:util");
const { project } = require("../support/project.js");

const enter = (files) => process.chdir(project(files));
const text = (name) => fs.readFileSync(name, "utf8");

require("../support/suite.js")({
  "writes and reads in each encoding, by string, buffer, URL or descriptor"() {
    enter();
    fs.writeFileSync("é t", "\uFEFFhé");
    fs.appendFileSync(Buffer.from("é t"), "21", "hex");
    assert.strictEqual(text(pathToFileURL("é t")), "\uFEFFhé!");
    assert.strictEqual(fs.readFileSync("é t", { encoding: "base64" }), "77u/aMOpIQ==");
    fs.writeFileSync("bytes", new Uint16Array([0xff61]));
    const fd = fs.openSync("bytes");
    assert.deepStrictEqual(fs.readFileSync(fd), Buffer.from([0x61, 0xff]));
    fs.closeSync(fd);
    assert.strictEqual(text("bytes"), "a\uFFFD");
  },

  "errors have node's code, call, paths and message"() {
    enter({ "folder/file": "" });
    const message = "ENOENT: no such file or directory, open 'none'";
    assert.throws(() => fs.readFileSync("none"), { code: "ENOENT", errno: -2, syscall: "open", path: "none", message });
    assert.throws(() => fs.readFileSync("folder"), { message: "EISDIR: illegal operation on a directory, read" });
    assert.throws(() => fs.renameSync("a", "b"), { message: "ENOENT: no such file or directory, rename 'a' -> 'b'" });
    assert.throws(() => fs.writeFileSync("folder/file", "", { flag: "wx" }), { code: "EEXIST" });
    assert.throws(() => fs.rmdirSync("folder"), { code: "ENOTEMPTY" });
    assert.throws(() => fs.rmSync("folder"), { code: "ERR_FS_EISDIR" });
    assert.throws(() => fs.closeSync(9999), { code: "EBADF" });
    assert.throws(() => fs.statSync("a\0b"), { code: "ERR_INVALID_ARG_VALUE" });
    assert.throws(() => fs.stat({}, () => {}), { code: "ERR_INVALID_ARG_TYPE" });
    assert.throws(() => fs.writeFileSync("folder/file", 1), { code: "ERR_INVALID_ARG_TYPE" });
    assert.strictEqual(fs.existsSync("a\0"), false);
  },

  "reads and writes ranges at positions"() {
    enter();
    const fd = fs.openSync("file", "w+");
    assert.strictEqual(fs.writeSync(fd, "abcdéf"), 7);
    fs.writeSync(fd, Buffer.from("XYZ"), 1, 2, 1);
    const buffer = Buffer.alloc(5, ".");
    assert.strictEqual(fs.readSync(fd, buffer, { offset: 1, length: 3, position: 0 }), 3);
    assert.strictEqual(buffer.toString(), ".aYZ.");
    assert.throws(() => fs.readSync(fd, buffer, 4, 2, 0), { code: "ERR_OUT_OF_RANGE" });
    fs.ftruncateSync(fd, 2);
    fs.writevSync(fd, [Buffer.from("1"), Buffer.from("2")], 2);
    fs.closeSync(fd);
    assert.strictEqual(text("file"), "aY12");
  },

  "describes files and links"() {
    enter({ file: "abc" });
    fs.symlinkSync("file", "link");
    fs.chmodSync("file", "640");
    fs.utimesSync("file", 1, new Date(1234567));
    const stats = fs.statSync("link");
    assert.deepStrictEqual([stats.isFile(), stats.size, stats.mode & 0o777, +stats.mtime], [true, 3, 0o640, 1234567]);
    assert.strictEqual(fs.statSync("file", { bigint: true }).atimeNs, 1_000_000_000n);
    assert.ok(fs.lstatSync("link").isSymbolicLink());
    assert.strictEqual(fs.statSync("none", { throwIfNoEntry: false }), undefined);
    assert.strictEqual(fs.readlinkSync("link"), "file");
    assert.strictEqual(fs.realpathSync.native("link"), `${process.cwd()}/file`);
  },

  "makes, lists, copies and removes trees without following links"() {
    enter({ "a/b/c.txt": "c", "a/skip": "", "kept/file": "" });
    fs.mkdirSync("a/x/y", { recursive: true });
    assert.strictEqual(fs.mkdirSync("a/x", { recursive: true }), undefined);
    assert.throws(() => fs.mkdirSync("a/skip", { recursive: true }), { code: "EEXIST" });
    fs.cpSync("a", "copy", { recursive: true, filter: (name) => !name.endsWith("skip") });
    assert.deepStrictEqual(fs.readdirSync("copy", { recursive: true }).sort(), ["b", "b/c.txt", "x", "x/y"]);
    assert.deepStrictEqual(fs.globSync("**/*.{txt,md}").sort(), ["a/b/c.txt", "copy/b/c.txt"]);
    assert.throws(() => fs.cpSync("a", "a/b/in", { recursive: true }), { code: "ERR_FS_CP_EINVAL" });
    fs.symlinkSync("../kept", "a/link");
    const kinds = fs.readdirSync("a", { withFileTypes: true }).map((entry) => `${entry.name} ${entry.isDirectory()}`);
    assert.deepStrictEqual(kinds, ["b true", "link false", "skip false", "x true"]);
    fs.rmSync("a", { recursive: true });
    assert.deepStrictEqual([fs.existsSync("a"), fs.existsSync("kept/file")], [false, true]);
  },

  "copying a file over itself keeps it"() {
    enter({ file: "abc" });
    fs.copyFileSync("file", "./file");
    assert.strictEqual(text("file"), "abc");
  },

  async "callbacks come later, with the error first"() {
    enter({ file: "abc" });
    let isLater = false;
    const result = new Promise((resolve) => fs.readFile("file", "utf8", (...values) => resolve([isLater, ...values])));
    await null;
    isLater = true;
    assert.deepStrictEqual(await result, [true, null, "abc"]);
    await assert.rejects(promisify(fs.stat)("none"), { code: "ENOENT", syscall: "stat" });
    const fd = await promisify(fs.open)("file");
    assert.strictEqual((await promisify(fs.read)(fd, Buffer.alloc(9), 0, 9, null)).bytesRead, 3);
    fs.close(fd);
  },

  async "promises, handles and directories"() {
    enter();
    await fs.promises.writeFile("file", ["a\n", Buffer.from("b\n")]);
    const handle = await fs.promises.open("file", "r+");
    assert.strictEqual((await handle.write("A", 0)).bytesWritten, 1);
    assert.strictEqual((await handle.stat()).size, 4);
    assert.deepStrictEqual(await Array.fromAsync(handle.readLines()), ["A", "b"]);
    await handle.close();
    await assert.rejects(handle.stat(), { code: "EBADF" });
    await assert.rejects(fs.promises.readFile("file", { signal: AbortSignal.abort() }), { name: "AbortError" });
    assert.deepStrictEqual(await Array.fromAsync(await fs.promises.opendir("."), (entry) => entry.name), ["file"]);
  },

  async "streams copy a range, and report a missing file"() {
    enter({ big: "0123456789".repeat(20_000) });
    const copy = fs.createWriteStream("copy");
    await pipeline(fs.createReadStream("big", { start: 3, end: 150_002 }), copy);
    assert.strictEqual(copy.bytesWritten, 150_000);
    assert.strictEqual(text("copy"), text("big").slice(3, 150_003));
    assert.strictEqual((await once(fs.createReadStream("none"), "error"))[0].code, "ENOENT");
  },

  async "a watcher sees a new file"() {
    enter();
    const watcher = fs.watch(".");
    fs.writeFileSync("new", "");
    assert.deepStrictEqual(await once(watcher, "change"), ["rename", "new"]);
    watcher.close();
  },
});
