for (const text of ["", "01", "1.", "-", "[1,]", '{"a"}', '"\n"', '"\\x"', '"\\u12"', '"open', "nul", "1 2", "\u00a01"]) {
  assertThrows(() => JSON.parse(text), SyntaxError);
}
assertThrows(() => JSON.parse("{\n  a"), SyntaxError, "Expected property name or '}' in JSON at position 4 (line 2 column 3)");
assertThrows(() => JSON.parse("[x]"), SyntaxError, `Unexpected token 'x', "[x]" is not valid JSON`);
