// A long BigInt is spelled in pieces, whose zeros must survive the joins.
for (const length of [2500, 4096, 4097]) {
  const power = 10n ** BigInt(length);
  assertEquals("1" + "0".repeat(length), String(power));
  assertEquals("-" + "9".repeat(length), String(1n - power));
  assertEquals("1" + "0".repeat(length - 1) + "7", String(power + 7n));
}
assertEquals("z".repeat(3000), (36n ** 3000n - 1n).toString(36));
