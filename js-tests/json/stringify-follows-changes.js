const changing = { a: { toJSON: () => (delete changing.b, (changing.c = 4), (changing.d = 5), 1) }, b: 2, c: 3 };
assertEquals('{"a":1,"c":4}', JSON.stringify(changing));

assertEquals('[null,null,null,1,"s"]', JSON.stringify([undefined, () => {}, NaN, Object(1), Object("s")]));
assertEquals('{\n  "a": [\n    1\n  ],\n  "b": {}\n}', JSON.stringify({ a: [1], b: { c: undefined } }, null, 2));
assertEquals('{"b":2,"1":3}', JSON.stringify({ a: 1, b: 2, 1: 3 }, ["b", 1, "b"]));
assertEquals(String.raw`"longer than a word\n\"\\\u0001\ud800` + '\u{1F600}"', JSON.stringify('longer than a word\n"\\\x01\ud800\u{1F600}'));

const cycle = { inner: [] };
cycle.inner.push(cycle);
assertThrows(() => JSON.stringify(cycle), TypeError);
assertThrows(() => JSON.stringify(1n), TypeError);
