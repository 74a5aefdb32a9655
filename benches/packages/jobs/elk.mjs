// Routes a graph's edges with a layout engine that was compiled from Java.
import { seeded } from "../data/index.mjs";

// The engine looks for node's name of the global object as it loads.
globalThis.global = globalThis;
const started = import("elkjs/lib/elk-worker.min.js").then(({ Worker }) => new Worker());
measure(async () => {
  const engine = await started;
  const ask = (message) => new Promise((onmessage) => Object.assign(engine, { onmessage }).postMessage(message));
  await ask({ cmd: "register", algorithms: ["layered"] });
  const next = seeded(19);
  const children = Array.from({ length: 40 }, (_, n) => ({ id: `n${n}`, width: 30 + next(40), height: 30 }));
  const edges = Array.from({ length: 60 }, (_, n) => ({
    id: `e${n}`,
    sources: [`n${next(40)}`],
    targets: [`n${next(40)}`],
  }));
  const { data } = await ask({ cmd: "layout", graph: { id: "root", children, edges }, layoutOptions: {}, options: {} });
  return data.data.children.map(({ x, y }) => [x, y]);
});
