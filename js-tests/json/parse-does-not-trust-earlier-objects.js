// Each object starts like the one before it, and then differs.
const text = '[{"a":1,"b":2},{"a":1,"b":2,"c":3},{"a":1},{"a":1,"bb":2},{"a":1,"a":2},{"a":1,"0":2},{"a":{"a":1,"z":2},"b":3}]';
const expected = [{ a: 1, b: 2 }, { a: 1, b: 2, c: 3 }, { a: 1 }, { a: 1, bb: 2 }, { a: 2 }, { a: 1, 0: 2 }];
assertEquals([...expected, { a: { a: 1, z: 2 }, b: 3 }], JSON.parse(text));
assertEquals([{ a: 1, "\\n": 2 }, { a: 1, "\n": 2 }], JSON.parse(String.raw`[{"a":1,"\\n":2},{"a":1,"\n":2}]`));
assertEquals(["__proto__"], Object.keys(JSON.parse('{"__proto__":null}')));

const large = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`key${index}`, index]));
assertEquals(large, JSON.parse(JSON.stringify(large)));
assertEquals([-0, -999999999, 4294967296, 0.1, 1e3, Infinity], JSON.parse("[-0,-999999999,4294967296,0.1,1E+3,1e999]"));
