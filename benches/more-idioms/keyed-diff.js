// Reorders keyed children with a longest increasing subsequence.
function run(n) {
  let s = 0;
  let old = Array.from({ length: 40 }, (_, key) => ({ key: `row-${key}` }));
  for (let i = 0; i < n; i++) {
    const next = old.toSpliced(i % 40, 1).toSpliced((i * 7) % 39, 0, old[i % 40]);
    const places = new Map(old.map(({ key }, place) => [key, place]));
    const tails = [];
    for (const { key } of next) {
      const place = places.get(key);
      const at = tails.findLastIndex((tail) => tail < place);
      tails[at + 1] = place;
    }
    s += tails.length;
    old = next;
  }
  return s;
}
console.log(run(30000));
