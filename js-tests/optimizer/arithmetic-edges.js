// Flags: --allow-natives-syntax
// Code that was optimized for small integers, or for doubles, gives the interpreter's answers at the edges.

const edges = [0, -0, 1, -1, 7, -8, 0.5, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1, 2 ** 53, NaN, -Infinity, undefined, null, true, "3"];
const formulas = [
  "a + b", "a - b", "a * b", "a / b", "a % b", "a ** b", "-a", "a >>> b", "a << b", "(a + b + a) | 0", "(a * b) | 0",
  "(a / b) | 0", "(a % b) | 0", "(a / b + b / a) | 0", "a % 4", "a / 8", "(a / 7) | 0", "(a >>> 0) % 10", "(a >>> 0) < (b >>> 0)",
  "a + 1 > a", "a < b", "!(a >= b)", "a == b", "a === b", "Math.floor(a / b) | 0", "Math.min(a, b)", "Math.max(a, b)",
  "Math.abs(a)", "Math.round(a / 2)", "Math.imul(a, b)", "Math.clz32(a)", "Number.isInteger(a / b)",
];

for (const formula of formulas) {
  const reference = new Function("a", "b", `return ${formula}; // reference`);
  %NeverOptimizeFunction(reference);
  for (const warmUp of [[6, 3], [6.5, 2.5]]) {
    const subject = new Function("a", "b", `return ${formula}; // ${warmUp}`);
    subject(...warmUp);
    %OptimizeFunctionOnNextCall(subject);
    subject(...warmUp);
    expectOptimized(subject, formula);
    for (const [index, a] of edges.entries()) {
      if (index % 3 === 0) %OptimizeFunctionOnNextCall(subject);
      for (const b of [edges[index], edges[(index * 5 + 3) % edges.length], 0, -1]) {
        if (!Object.is(reference(a, b), subject(a, b))) assertSame(reference(a, b), subject(a, b), `${formula} of ${a}, ${b}`);
      }
    }
  }
}
