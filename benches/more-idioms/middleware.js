// A chain of functions that each call the next.
function run(n) {
  let s = 0;
  const layers = [1, 2, 3, 4].map((k) => (c, next) => {
    c.total += k;
    return next();
  });
  const handle = (c) => {
    const go = (k) => (k < layers.length ? layers[k](c, () => go(k + 1)) : c.total);
    return go(0);
  };
  for (let i = 0; i < n; i++) {
    s += handle({ total: i & 7 });
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1900000));
