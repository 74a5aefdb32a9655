// Flags: --allow-natives-syntax
// The optimizer knows all about a value that it has just made, so it may find that a check of it is bound to fail. What
// follows such a check must do no harm.
const VALUES = [
  "() => {}", "function (a, b) {}", "class {}", "(function () {}).bind(null)", "[]", "[i, 0.5]", "[[i]]", "[, i]", "{}",
  "{ x: { y: i } }", "{ length: 2, 0: i }", "/a/g", "new Map()", "new Uint8Array(2)", "((...rest) => rest)(i)", "'a' + i",
  "[i].values()", "Object.create(null)", "null",
];
const OPERATIONS = [
  "o.name", "o.length", "o.prototype", "o.x.y", "o.lastIndex", "o[-1]", "o[0][0]", "(o[2] = i, o.length)", "0 in o", "o()",
  "(o.a = o.b = o.c = o.d = o.e = i, o.a)", "o.push(i)", "o.next().value", "[...o].length", "Math.max(...o)",
];

function outcome(f) {
  const results = [];
  try {
    f(3, results);
  } catch (error) {
    return error.name;
  }
  return results.map((result) => (Object(result) === result ? typeof result : result));
}

for (const operation of OPERATIONS) {
  for (const value of VALUES) {
    const f = new Function(
      "turns",
      "results",
      `for (let i = 0; i < turns; i++) { const o = ${value}; results[i & 1] = ${operation}; }`,
    );
    %PrepareFunctionForOptimization(f);
    const expected = outcome(f);
    %OptimizeFunctionOnNextCall(f);
    assertEquals(expected, outcome(f), `${operation} of ${value}`);
  }
}
