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

// Functions in a literal of plain data have their names, their surroundings, and literals of their own.
{
  const outer = 7;
  const table = { a: function () {}, "b c": () => outer, 3: async (x) => x, list: [() => [1, { d: () => /[}]/ }], -1], e: function own() {} };
  assertEquals(["a", "b c", "3", "own"], [table.a.name, table["b c"].name, table[3].name, table.e.name]);
  assertEquals([7, "", -1], [table["b c"](), table.list[0].name, table.list[1]]);
  assertEquals("[}]", table.list[0]()[1].d().source);
  assertEquals([1, NaN, "function"], [(() => 1)(), -function () {}, typeof [(function () {})][0]]);
}

// A path of names is a property wherever it stands.
{
  const a = { b: { c: 1, length: 2 } };
  a.f = () => {};
  [a.g = () => {}, ...a.rest] = [undefined, 1];
  for (a.b.key in { k: 0 });
  a. /* between */ b
    .c++;
  assertEquals(["", "", [1], "k", 2, 2], [a.f.name, a.g.name, a.rest, a.b.key, a.b.c, a.b.length]);
  const Deleter = class { done = delete (a.b.c); #own = 3; static of = (it) => ({ it }).it.#own; };
  assertEquals([true, false, 3], [new Deleter().done, "c" in a.b, Deleter.of(new Deleter())]);
  assertEquals([5, 1], [(function () { arguments.length = 5; return arguments.length; })(), (function () { return arguments.length.toFixed().length; })()]);
}
