// Finds ways across a grid with obstacles.
import PF from "pathfinding";
import { seeded } from "../data/index.mjs";

const next = seeded(5);
const cells = Array.from({ length: 110 }, (_, y) =>
  Array.from({ length: 110 }, (_, x) => (x && y && next(5) === 0 ? 1 : 0)),
);
const finders = [
  new PF.AStarFinder(),
  new PF.DijkstraFinder(),
  new PF.BiBreadthFirstFinder(),
  new PF.JumpPointFinder(),
];
measure(() =>
  finders.flatMap((finder) => [109, 90, 70].map((x) => finder.findPath(0, 0, x, 109, new PF.Grid(cells)).length)),
);
