const assert = require("node:assert/strict");
const querystring = require("node:querystring");

const parse = (...values) => ({ ...querystring.parse(...values) });

assert.deepEqual(parse("a=1&a=2&&b&c=x+y%21=&d=%zz%41"), { a: ["1", "2"], b: "", c: "x y!=", d: "%zzA" });
assert.deepEqual(parse("a:1;b:2;c:3", ";", ":", { maxKeys: 2 }), { a: "1", b: "2" });
assert.deepEqual(parse("a=b", null, null, { decodeURIComponent: (text) => text.toUpperCase() }), { A: "B" });
assert.deepEqual(Object.keys(querystring.parse("__proto__=1")), ["__proto__"]);
assert.equal(
  querystring.stringify({ "é ": [1, true], none: [], empty: null, inner: {} }),
  "%C3%A9%20=1&%C3%A9%20=true&empty=&inner=",
);
assert.throws(() => querystring.escape("\ud800"), { code: "ERR_INVALID_URI" });
