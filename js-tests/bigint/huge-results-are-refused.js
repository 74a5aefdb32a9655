assertThrows(() => 1n << (2n ** 40n), RangeError);
assertThrows(() => 3n ** (2n ** 40n), RangeError);
assertThrows(() => BigInt.asUintN(2 ** 40, -1n), RangeError);
assertEquals(-1n, BigInt.asIntN(2 ** 40, -1n));
