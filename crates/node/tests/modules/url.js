const assert = require("node:assert/strict");
const url = require("node:url");

require("../support/suite.js")({
  "paths and file URLs go both ways"() {
    const path = "/a b/é#?%.js";
    assert.equal(url.pathToFileURL(path).href, "file:///a%20b/%C3%A9%23%3F%25.js");
    assert.equal(url.fileURLToPath(url.pathToFileURL(path)), path);
    assert.equal(url.pathToFileURL("/a/../b/").href, "file:///b/");
    assert.equal(url.fileURLToPath("file:///C:/a%20b", { windows: true }), "C:\\a b");
    assert.equal(url.pathToFileURL("\\\\server\\share\\a", { windows: true }).href, "file://server/share/a");
    assert.throws(() => url.fileURLToPath("http://a/"), { code: "ERR_INVALID_URL_SCHEME" });
    assert.throws(() => url.fileURLToPath("file://a/b"), { code: "ERR_INVALID_FILE_URL_HOST" });
    assert.throws(() => url.fileURLToPath("file:///a%2Fb"), { code: "ERR_INVALID_FILE_URL_PATH" });
  },

  "parse names every part"() {
    assert.deepEqual(
      { ...url.parse(" HTTP://me:a%40b@Example.com:81\\p q?x=1#h") },
      {
        protocol: "http:",
        slashes: true,
        auth: "me:a@b",
        host: "example.com:81",
        port: "81",
        hostname: "example.com",
        hash: "#h",
        search: "?x=1",
        query: "x=1",
        pathname: "/p%20q",
        path: "/p%20q?x=1",
        href: "http://me:a%40b@example.com:81/p%20q?x=1#h",
      },
    );
    assert.deepEqual(
      [url.parse("//a/b").host, url.parse("//a/b", false, true).host, url.parse("http://[::1]").hostname],
      [null, "a", "::1"],
    );
    assert.deepEqual(url.parse("/?a=1&a=2", true).query.a, ["1", "2"]);
  },

  "resolve follows the standard, for relative bases too"() {
    const results = {
      g: "/b/c/g",
      "../../../g": "/g",
      "?y": "/b/c/d?y",
      "#s": "/b/c/d?q#s",
      "": "/b/c/d?q",
      "..": "/b/",
      "/./g": "/g",
    };
    for (const [reference, path] of Object.entries(results))
      assert.equal(url.resolve("http://a/b/c/d?q", reference), `http://a${path}`);
    assert.equal(url.resolve("http://a/b", "//c"), "http://c/");
    assert.equal(url.resolve("a/b", "../../c"), "../c");
  },

  "format takes parts, or a URL and what to leave out"() {
    assert.equal(
      url.format({ protocol: "https", hostname: "a", port: 1, pathname: "b?", query: { c: [1, 2] }, hash: "d" }),
      "https://a:1/b%3F?c=1&c=2#d",
    );
    assert.equal(
      url.format(new URL("http://me@münchen.de/?a#b"), { auth: false, fragment: false, unicode: true }),
      "http://münchen.de/?a",
    );
    assert.deepEqual(
      [url.domainToASCII("MÜnchen.de"), url.domainToUnicode("xn--r8jz45g.jp")],
      ["xn--mnchen-3ya.de", "例え.jp"],
    );
  },
});
