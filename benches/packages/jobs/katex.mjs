// Typesets formulas.
import katex from "katex";

const formulas = Array.from(
  { length: 60 },
  (_, n) =>
    String.raw`\sum_{k=${n}}^\infty \frac{\sqrt{x^k + \alpha}}{k!} = \begin{pmatrix} a & ${n} \\ \hat{c} & \int_0^1 f \end{pmatrix}`,
);
measure(() => formulas.map((formula) => katex.renderToString(formula)).join(""));
