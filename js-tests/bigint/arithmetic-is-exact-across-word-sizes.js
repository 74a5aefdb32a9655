for (const bits of [31n, 32n, 63n, 64n, 126n, 127n, 128n, 200n]) {
  const power = 1n << bits;
  assertEquals("1" + "0".repeat(Number(bits)), power.toString(2));
  assertEquals(power, 2n ** bits);
  assertEquals(power * 2n, power + power);
  assertEquals(power * power - 1n, (power - 1n) * (power + 1n));
  assertEquals(power, -power / -1n);
  assertEquals(-1n, (-power - 1n) % power);
  // The dividend has fewer words than the divisor.
  assertEquals([0n, -power], [-power / (power << 64n), -power % (power << 64n)]);
  assertEquals(-2n, (-power - 1n) >> bits);
  assertEquals(power, 1n >> -bits);
  assertEquals(power - 1n, ~-power);
  assertEquals(power, -1n & power);
  assertEquals(power - 1n, BigInt.asUintN(Number(bits), -1n));
  assertEquals(-power, BigInt.asIntN(Number(bits) + 1, power));
  assertEquals(2 ** Number(bits), Number(power));
}

assertEquals(-1n, (-1n) ** (2n ** 70n + 1n));
assertEquals(0n, 0n << (2n ** 70n));
assertThrows(() => 1n / 0n, RangeError);
assertThrows(() => 2n ** -1n, RangeError);
assertThrows(() => 1n >>> 0n, TypeError);
assertThrows(() => 1n + 1, TypeError);
