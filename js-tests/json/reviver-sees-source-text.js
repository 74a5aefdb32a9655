const big = (_, value, { source }) => (typeof value === "number" ? BigInt(source) : value);
assertEquals({ a: [12345678901234567890n], b: 2n }, JSON.parse('{"b": 1, "a": [12345678901234567890], "b": 2}', big));

// A value that an earlier call has replaced has no source.
const sources = [];
JSON.parse("[1.0, 2.0, 3.0]", function (key, value, context) {
  if (key === "0") this[1] = 5;
  sources.push(context.source);
  return value;
});
assertEquals(["1.0", undefined, "3.0", undefined], sources);

assertEquals('{"n":1e1000}', JSON.stringify({ n: JSON.rawJSON("1e1000") }));
assertThrows(() => JSON.rawJSON("[]"), SyntaxError);

// An element keeps its text only while it has the value that was parsed at its index.
const texts = [];
JSON.parse("[1.0, [2.0, 3.0], 4.0, 5.0]", function (key, value, { source }) {
  if (value === 1) this[2] = 5;
  texts.push(source);
  return value;
});
assertEquals(["1.0", "2.0", "3.0", undefined, undefined, "5.0", undefined], texts);
