// An index from keys to lists.
function run(n) {
  let s = 0;
  const tags = ["red", "green", "blue", "cyan", "black"];
  for (let i = 0; i < n; i++) {
    const index = new Map();
    for (let k = 0; k < 20; k++) {
      const t = tags[(k * 3 + i) % 5];
      if (!index.has(t)) index.set(t, []);
      index.get(t).push(k);
    }
    s += [...index.values()].length + Array.from(index.keys())[0].length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(240000));
