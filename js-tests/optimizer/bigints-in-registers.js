// Flags: --allow-natives-syntax
// BigInt arithmetic that is done in 64 bits gives the exact answer, also at and past the edges of what it was warmed up with.
const EDGES = [0n, 1n, 2n, 63n, 64n, 2n ** 31n, 2n ** 32n, 3037000500n, 2n ** 62n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n, 3n ** 90n];
const OPERANDS = [...EDGES, ...EDGES.slice(1).map((edge) => -edge), 1, "1"];

function outcome(f, a, b) {
  try {
    return f(a, b);
  } catch (error) {
    return error.name;
  }
}

let copies = 0;
function check(body, ...warmUps) {
  const make = () => new Function("a", "b", `${body} // ${copies++}`);
  const reference = make();
  %NeverOptimizeFunction(reference);
  const counts = /<<|>>/.test(body) && /\bb\b/.test(body) ? [0n, 1n, 31n, 63n, 64n, 65n, -1n] : OPERANDS;
  for (const warmUp of warmUps) {
    // A failed check changes what the function is compiled to, so each left operand gets a fresh one.
    for (const [position, a] of OPERANDS.entries()) {
      const f = make();
      %PrepareFunctionForOptimization(f);
      for (let i = 0; i < 3; i++) f(...warmUp);
      %OptimizeFunctionOnNextCall(f);
      for (const b of [...counts.slice(position % counts.length), ...counts]) {
        assertEquals(outcome(reference, a, b), outcome(f, a, b), `${body} of ${a} and ${b}`);
      }
    }
  }
}

const [SIGNED, UNSIGNED, LARGE] = [[-7n, 3n], [2n ** 63n + 5n, 1n], [2n ** 70n, 3n]];
for (const operator of ["+", "-", "*", "/", "%", "&", "^", "<<", ">>", "<", ">=", "==="]) {
  check(`return a ${operator} b;`, SIGNED, UNSIGNED);
}
check("return [-a, ~a, a++, --b, a];", SIGNED, UNSIGNED);
check("return [BigInt.asUintN(64, a * b + 5n), BigInt.asIntN(33, (a - b) ^ (a << 7n))];", SIGNED, LARGE);
check("return (a * a * b) & 0xffffffffffffffffn;", LARGE);
check("return Number(a >> 2n) + Number(BigInt.asUintN(64, a));", SIGNED);
check("const words = new BigInt64Array(1); words[0] = a * b; return [words[0], new BigUint64Array(words.buffer)[0]];", LARGE);

// The deoptimizer makes the BigInts that were never boxed.
function stepByStep(a, log, extra) {
  const signed = a - 10n;
  const unsigned = BigInt.asUintN(64, signed);
  log.length = 0;
  return [extra + 1, signed, unsigned];
}
%PrepareFunctionForOptimization(stepByStep);
for (let i = 0; i < 3; i++) stepByStep(3n, [], 1);
%OptimizeFunctionOnNextCall(stepByStep);
assertEquals([2, -7n, 2n ** 64n - 7n], stepByStep(3n, [], 1));
assertEquals(["a1", -7n, 2n ** 64n - 7n], stepByStep(3n, [], "a"));
