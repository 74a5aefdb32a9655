const assert = require("node:assert/strict");
const path = require("node:path");

/** Each row is a method, its arguments and its result. */
function check(flavour, rows) {
  for (const [method, ...values] of rows) {
    const expected = values.pop();
    assert.deepEqual(flavour[method](...values), expected, `${method}(${JSON.stringify(values)})`);
  }
}

check(path.posix, [
  ["normalize", "", "."],
  ["normalize", "/a//b/../c/.", "/a/c"],
  ["normalize", "a/../../b/", "../b/"],
  ["normalize", "/..", "/"],
  ["normalize", "./", "./"],
  ["join", "a", "", "..b", "é c", "a/..b/é c"],
  ["join", "", "", "."],
  ["resolve", "/a", "b", "/c", "d/", "/c/d"],
  ["resolve", "/", "..", "/"],
  ["relative", "/a/b/c", "/a/d", "../../d"],
  ["relative", "/a/b", "/a/bc", "../bc"],
  ["relative", "/a", "/a/", ""],
  ["dirname", "/a/b/", "/a"],
  ["dirname", "/a", "/"],
  ["dirname", "a", "."],
  ["basename", "/a/b.js/", ".js", "b"],
  ["basename", "/a/.js", ".js", ".js"],
  ["extname", "a.tar.gz", ".gz"],
  ["extname", "a.b/.profile", ""],
  ["extname", "..", ""],
  ["isAbsolute", "a/", false],
  ["parse", "/a/b.c", { root: "/", dir: "/a", base: "b.c", ext: ".c", name: "b" }],
  ["parse", "b", { root: "", dir: "", base: "b", ext: "", name: "b" }],
  ["format", { root: "/", name: "b", ext: "c" }, "/b.c"],
  ["format", { dir: "a", base: "b", name: "unused" }, "a/b"],
]);

check(path.win32, [
  ["normalize", "C:/a//b/../c/", "C:\\a\\c\\"],
  ["normalize", "//server/share", "\\\\server\\share\\"],
  ["normalize", "C:..\\a", "C:..\\a"],
  ["normalize", "\\\\?\\C:\\a\\..\\b", "\\\\?\\C:\\b"],
  ["join", "/", "/a", "b", "\\a\\b"],
  ["resolve", "C:\\a", "D:\\b", "c:c", "c:\\a\\c"],
  ["resolve", "C:\\a", "\\b", "C:\\b"],
  ["relative", "C:\\A\\b", "c:\\a\\C", "..\\C"],
  ["relative", "C:\\a", "D:\\b", "D:\\b"],
  ["dirname", "C:\\a", "C:\\"],
  ["basename", "C:a.js", "a.js"],
  ["isAbsolute", "C:a", false],
  ["isAbsolute", "\\\\server\\share", true],
  ["parse", "C:\\a\\b.c", { root: "C:\\", dir: "C:\\a", base: "b.c", ext: ".c", name: "b" }],
  ["toNamespacedPath", "\\\\server\\share\\a", "\\\\?\\UNC\\server\\share\\a"],
]);

process.removeAllListeners("warning");
check(path.posix, [
  ["matchesGlob", "a/b/c.js", "a/**/*.{js,ts}", true],
  ["matchesGlob", "a/.b/c.js", "a/**/*.js", false],
  ["matchesGlob", "a/b", "*", false],
  ["matchesGlob", "b.js", "[a-c].!(ts)", true],
]);

assert.equal(path.resolve("a"), path.join(process.cwd(), "a"));
assert.equal(require("node:path/win32"), path.posix.win32);
assert.throws(() => path.join("a", undefined), {
  message: 'The "path" argument must be of type string. Received undefined',
});
