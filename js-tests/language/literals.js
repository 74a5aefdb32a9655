// Long literals take other paths than short ones.
const range = length => Array.from({ length }, (_, i) => i);
const constants = new Function(`return [${range(40)}, , "end"]`);
constants().fill(0);
assertEquals([42, 39, false, "end"], [constants().length, constants()[39], 40 in constants(), constants()[41]]);
assertEquals(range(100), new Function("x", `return [${range(100).map(i => `x + ${i}`)}]`)(0));
assertEquals(range(100), Object.values(eval(`({${range(100).map(i => `k${i}: ${i}`)}})`)));
assertEquals(600, eval(`((...all) => all.length)(${range(600)})`));

assertEquals([["a", 3], ["b", 2]], Object.entries({ a: 1, b: 2, a: 3 }));
assertSame(null, Object.getPrototypeOf({ __proto__: null }));
assertEquals(["__proto__"], Object.keys({ ["__proto__"]: null }));

const strings = () => (it => it)`a${0}\u`;
assertSame(strings(), strings());
assertEquals([["a", undefined], ["a", "\\u"]], [[...strings()], [...strings().raw]]);
assertTrue(Object.isFrozen(strings()) && Object.isFrozen(strings().raw));
