// Builds a graph, and finds shortest paths in it.
import Graph from "graphology";
import { dijkstra } from "graphology-shortest-path";
import { seeded } from "../data/index.mjs";

measure(() => {
  const next = seeded(11);
  const graph = new Graph({ type: "undirected" });
  for (let n = 0; n < 6000; n++) graph.mergeEdge(`n${next(1500)}`, `n${next(1500)}`, { weight: 1 + next(20) });
  return graph
    .nodes()
    .slice(0, 6)
    .map((start) => Object.values(dijkstra.singleSource(graph, start)).length);
});
