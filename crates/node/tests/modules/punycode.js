process.noDeprecation = true;
const assert = require("node:assert/strict");
const punycode = require("node:punycode");

for (const [text, encoded] of [
  ["bücher", "bcher-kva"],
  ["例え", "r8jz45g"],
  ["abc", "abc-"],
  ["😀", "e28h"],
]) {
  assert.equal(punycode.encode(text), encoded);
  assert.equal(punycode.decode(encoded), text);
}
assert.equal(punycode.toASCII("é@bücher。de"), "é@xn--bcher-kva.de");
assert.throws(() => punycode.decode("a-!"), RangeError);
