// Searches over a graph held in Maps and Sets, with string and object keys.
let seed = 11;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;

function buildGraph(size) {
  const nodes = new Map();
  for (let i = 0; i < size; i++) nodes.set(`n${i}`, { name: `n${i}`, links: new Set() });
  for (const node of nodes.values()) {
    for (let count = 1 + random(3); count > 0; count--) {
      const other = nodes.get(`n${random(size)}`);
      node.links.add(other);
      other.links.add(node);
    }
  }
  return nodes;
}

function distancesFrom(start) {
  const distances = new Map([[start, 0]]);
  for (const [node, distance] of distances) {
    for (const next of node.links) if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return distances;
}

function countColors(nodes) {
  const colors = new WeakMap();
  const all = new Set();
  nodes.forEach((node) => {
    const taken = new Set([...node.links].map((other) => colors.get(other)));
    let color = 0;
    while (taken.has(color)) color++;
    colors.set(node, color);
    all.add(color);
  });
  return all.size;
}

/** Counts the hits of a least-recently-used cache on a random walk. */
function cachedWalk(start, steps, capacity) {
  const cache = new Map();
  let hits = 0;
  for (let node = start; steps > 0; steps--) {
    if (cache.delete(node.name)) hits++;
    else if (cache.size === capacity) cache.delete(cache.keys().next().value);
    cache.set(node.name, node);
    node = Array.from(node.links)[random(node.links.size)];
  }
  return hits;
}

const nodes = buildGraph(10000);
let total = 0;
for (let i = 0; i < 60; i++) for (const distance of distancesFrom(nodes.get(`n${i}`)).values()) total += distance;
console.log(total, countColors(nodes), cachedWalk(nodes.get("n0"), 500000, 256));
