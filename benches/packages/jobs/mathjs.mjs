// Evaluates and differentiates expressions.
import { derivative, evaluate, parse } from "mathjs";

measure(() => {
  const formula = parse("sqrt(x^2 + y^2) * max(x, y) / (1 + abs(x - y))").compile();
  const values = Array.from({ length: 5000 }, (_, x) => formula.evaluate({ x, y: x % 17 }));
  return [
    values,
    derivative("x^3 * (2x + 1) / (x + 4)", "x").toString(),
    evaluate("inv([1, 2; 3, 4]) * [5; 6]").toString(),
  ];
});
