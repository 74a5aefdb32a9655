// Lays out a directed graph in layers.
import dagre from "@dagrejs/dagre";
import { seeded } from "../data/index.mjs";

measure(() => {
  const next = seeded(11);
  const graph = new dagre.graphlib.Graph().setGraph({}).setDefaultEdgeLabel(() => ({}));
  for (let node = 0; node < 50; node++) graph.setNode(`n${node}`, { width: 40 + next(60), height: 30 });
  for (let edge = 0; edge < 70; edge++) graph.setEdge(`n${next(25) + (edge % 24)}`, `n${next(50)}`);
  dagre.layout(graph);
  return graph.nodes().map((name) => graph.node(name));
});
