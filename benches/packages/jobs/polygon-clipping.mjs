// Unites polygons with a sweep line.
import clipping from "polygon-clipping";
import { seeded } from "../data/index.mjs";

const next = seeded(13);
const polygons = Array.from({ length: 150 }, () => {
  const [x, y] = [next(900), next(900)];
  const corners = [0, 0, 50, -20, 90, 10, 80, 70, 30, 90, -10, 50];
  return [Array.from({ length: 6 }, (_, i) => [x + corners[2 * i] + next(9), y + corners[2 * i + 1] + next(9)])];
});
measure(() => clipping.union(...polygons));
