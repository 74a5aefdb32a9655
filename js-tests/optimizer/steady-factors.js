// Flags: --interrupt-budget=60 --no-concurrent-recompilation
// A loop that has always multiplied and divided by the same numbers is right for other values too.

const source = "let sum = 1; for (let i = 0; i < 200; i++) sum = (factor * (sum + i++)) % modulus; return sum;";
let conversions = 0;
const counted = { valueOf: () => (conversions++, 3) };

function expected(factor, modulus) {
  return Array.from({ length: 100 }, (_, i) => 2 * i).reduce((sum, i) => (factor * (sum + i)) % modulus, 1);
}

[1, 2, -3, 0.5, 0, -0, NaN, "3", null, true, 2 ** 40, counted].forEach((other, copy) => {
  for (const operands of [[other, 1009], [3, other]]) {
    const f = new Function("factor", "modulus", `${source} // ${copy} ${operands[1] === 1009}`);
    for (let call = 0; call < 40; call++) assertEquals(expected(3, 1009), f(3, 1009));
    assertEquals(expected(...operands), f(...operands));
  }
});
assertEquals(400, conversions);
