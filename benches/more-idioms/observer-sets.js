// Dependencies that are tracked in sets, and cleared on each run.
function run(n) {
  let s = 0;
  const sources = Array.from({ length: 50 }, () => ({ value: 1, observers: new Set() }));
  const effect = { sources: [] };
  for (let i = 0; i < n; i++) {
    for (const source of effect.sources) source.observers.delete(effect);
    effect.sources.length = 0;
    for (let k = 0; k < 5; k++) {
      const source = sources[(i + k * 7) % 50];
      source.observers.add(effect);
      effect.sources.push(source);
    }
    [...sources[i % 50].observers].forEach(() => s++);
  }
  return s;
}
console.log(run(300000));
