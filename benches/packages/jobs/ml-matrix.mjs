// Multiplies, inverts and decomposes matrices.
import { inverse, Matrix, QrDecomposition } from "ml-matrix";
import { seeded } from "../data/index.mjs";

const next = seeded(3);
const matrix = Matrix.from1DArray(
  120,
  120,
  Array.from({ length: 14400 }, () => next(1000) / 100),
);
measure(() =>
  [inverse(matrix.mmul(matrix.transpose())).trace(), new QrDecomposition(matrix).upperTriangularMatrix.trace()].map(
    (x) => x.toPrecision(6),
  ),
);
