// Makes a parser from a grammar, and runs it.
import peggy from "peggy";

const grammar = String.raw`
  List = head:Sum tail:(_ ";" _ @Sum)* { return [head, ...tail]; }
  Sum = head:Product tail:(_ @[+-] _ @Product)* { return tail.reduce((a, [op, b]) => (op === "+" ? a + b : a - b), head); }
  Product = head:Atom tail:(_ "*" _ @Atom)* { return tail.reduce((a, b) => (a * b) % 1000, head); }
  Atom = "(" _ @Sum _ ")" / "max(" _ a:Sum _ "," _ b:Sum ")" { return Math.max(a, b); } / digits:$[0-9]+ { return +digits; }
  _ "space" = [ \t\n]*`;
const text = Array.from({ length: 3000 }, (_, i) => `max(${i} + 2 * (7 - ${i % 9}), 40) * 3 - 1`).join(";\n");
measure(() => peggy.generate(grammar).parse(text));
