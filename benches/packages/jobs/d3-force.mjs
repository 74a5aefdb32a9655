// Lays out a graph by simulated forces.
import { forceCollide, forceLink, forceManyBody, forceSimulation } from "d3-force";

measure(() => {
  const nodes = Array.from({ length: 300 }, (_, index) => ({ x: (index * 37) % 101, y: (index * 53) % 97 }));
  const links = nodes.slice(1).map((_, index) => ({ source: index + 1, target: index >> 2 }));
  const simulation = forceSimulation(nodes).stop();
  simulation.force("charge", forceManyBody()).force("links", forceLink(links)).force("room", forceCollide(4));
  simulation.tick(20);
  return nodes.map(({ x, y }) => [Math.round(x), Math.round(y)]);
});
