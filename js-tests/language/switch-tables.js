function classify(value) {
  switch (value) {
    case -1: return "minus one";
    case 0: return "zero";
    case 1:
    case 3: return "odd";
    default: return "other";
    case 1: return "duplicate";
    case 5: return "five";
  }
}

const half = 0.5;
assertEquals(["minus one", "zero", "odd", "other", "odd", "other", "five"], [-1, 0, 1, 2, 3, 4, 5].map(classify));
assertEquals("odd", classify(half + half));
assertEquals("zero", classify(-0));
for (const value of ["1", true, null, undefined, 1n, 1.5, NaN, 2 ** 32, -(2 ** 31), { valueOf: () => 1 }]) {
  assertEquals("other", classify(value));
}
