// Parses and evaluates arithmetic with a packrat grammar.
import { grammar } from "ohm-js";

const arithmetic = grammar(`Arithmetic {
  Sum = Sum "+" Product -- add
    | Product
  Product = Product "*" Atom -- multiply
    | Atom
  Atom = "(" Sum ")" -- group
    | number
  number = digit+
}`);
const semantics = arithmetic.createSemantics().addAttribute("value", {
  Sum_add: (left, _, right) => left.value + right.value,
  Product_multiply: (left, _, right) => left.value * right.value,
  Atom_group: (open, sum, close) => (open.sourceString + close.sourceString === "()" ? sum.value : NaN),
  number: (digits) => Number(digits.sourceString),
});
measure(
  () => semantics(arithmetic.match(Array.from({ length: 200 }, (_, n) => `(${n} + 7 * 3) * 12`).join(" + "))).value,
);
