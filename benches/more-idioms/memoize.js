// A cache keyed by joined arguments.
function run(n) {
  let s = 0;
  const memoize = (f) => {
    const cache = new Map();
    return (...args) => {
      const key = args.join("|");
      if (!cache.has(key)) cache.set(key, f(...args));
      return cache.get(key);
    };
  };
  const add = memoize((a, b) => a + b);
  for (let i = 0; i < n; i++) {
    s += add(i & 31, i % 7);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(350000));
