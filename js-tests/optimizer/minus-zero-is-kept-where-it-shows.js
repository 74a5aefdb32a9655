// Flags: --allow-natives-syntax

// Each function is optimized for small positive integers, and then given a product of -0.
function check(expected, run) {
  %PrepareFunctionForOptimization(run);
  run(1, 2);
  run(2, 1);
  %OptimizeFunctionOnNextCall(run);
  run(1, 1);
  expectOptimized(run);
  assertEquals(expected, run(0, -3));
}

const items = ["zero", "one", "two"];
check(true, (x, y) => x * y === 0);
check(false, (x, y) => x * y < 0);
check("zero", (x, y) => items[x * y]);
check(true, (x, y) => (x * y) % 5 * x + x * y <= 0);
check(0, (x, y) => -x * y >> 1);

check(-0, (x, y) => x * y);
check(-0, (x, y) => Math.round(x * y));
check(-0, (x, y) => Math.min(x * y, 0));
check(true, (x, y) => 2 / (x * y) < 0);
check(-0, (x, y) => { const product = x * y; return product < 9 ? product : 1; });
check(-0, (x, y) => { const list = [1, 2, 3], product = x * y; list[product] = product; return list[0]; });
check(-Infinity, (x, y) => { const product = x * y; return product === 7 ? 0 : 2 / product; });
check(-0, (x, y) => (x * y)["valueOf" + ""]());

// A product with several users.
check(1, (x, y) => { const product = x * y; return (product | 1) + (product & 2); });
check(-Infinity, (x, y) => { const product = x * y; return (product | 0) + 2 / product; });
check(-0, (x, y) => { const product = x * y; return items[product] ? product : product | 0; });
