// The head of a `for` loop with a comma expression or an `in` where only one of them may stand.
for (const head of ["a, b in d", "a, b of d", "[b] in c, d;", "var a, b in d", "a = 1 in d"]) {
  assertThrows(() => Function(`for (${head});`), SyntaxError);
}
assertEquals("x", Function("let key; for (key in 0, { x: 1 }); return key")());
