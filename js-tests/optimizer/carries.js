// Flags: --allow-natives-syntax
// Wide sums that are built from 32-bit halves, and shifts without sign among other bit operations.
const edges = [0, 1, -1, 2 ** 31 - 1, -(2 ** 31), 0x12345678, -0x6789abcd];
const triples = edges.flatMap((a) => edges.flatMap((b) => edges.map((c) => [a, b, c])));
const unsigned = (n) => BigInt(n >>> 0);

function check(f, expected) {
  %PrepareFunctionForOptimization(f);
  for (const args of triples) f(...args);
  %OptimizeFunctionOnNextCall(f);
  for (const args of triples) assertEquals(Number(expected(...args)), f(...args), args.join());
}

check(
  (a, b, c) => (((a >>> 0) + (b >>> 0) + (c >>> 0)) / 2 ** 32) | 0,
  (a, b, c) => (unsigned(a) + unsigned(b) + unsigned(c)) >> 32n,
);
check(
  (a, b, c) => Math.floor(((a >>> 0) * (b & 0xffff) + (c >>> 0) + 0xffffffff) / 2 ** 32),
  (a, b, c) => (unsigned(a) * BigInt(b & 0xffff) + unsigned(c) + 0xffffffffn) >> 32n,
);
check(
  (a, b, c) => (((a | 0) + (b >>> 0) - (c >>> 0) - (c >>> 0)) / 2 ** 32) | 0,
  (a, b, c) => (BigInt(a) + unsigned(b) - 2n * unsigned(c)) / 2n ** 32n,
);
check(
  (a, b) => ((a >>> 7) | (a << 25)) ^ (b >>> 31),
  (a, b) => BigInt.asIntN(32, ((unsigned(a) >> 7n) | (unsigned(a) << 25n)) ^ (unsigned(b) >> 31n)),
);
