// Shortest paths through a graph held in Maps and Sets with string keys, behind a least-recently-used cache.
let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const STOPS = 3000;

const routes = new Map();
for (let i = 0; i < STOPS; i++) {
  routes.set(`stop-${i}`, new Set(Array.from({ length: 4 }, () => `stop-${random(STOPS)}`)));
}

function distancesFrom(start) {
  const distances = new Map([[start, 0]]);
  for (const [stop, distance] of distances) {
    for (const next of routes.get(stop)) {
      if (!distances.has(next)) distances.set(next, distance + 1);
    }
  }
  return distances;
}

const cache = new Map();
function cachedDistancesFrom(start) {
  const distances = cache.get(start) ?? distancesFrom(start);
  cache.delete(start);
  cache.set(start, distances);
  if (cache.size > 50) cache.delete(cache.keys().next().value);
  return distances;
}

const histogram = new Map();
for (let query = 0; query < 1000; query++) {
  const distance = cachedDistancesFrom(`stop-${random(200)}`).get(`stop-${random(STOPS)}`) ?? -1;
  histogram.set(distance, (histogram.get(distance) ?? 0) + 1);
}
console.log([...histogram].sort(([a], [b]) => a - b).join(" "));
