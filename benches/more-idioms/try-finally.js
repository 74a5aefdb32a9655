// Clean-up around calls.
function run(n) {
  let s = 0;
  let depth = 0;
  const within = (f) => {
    depth++;
    try {
      return f();
    } finally {
      depth--;
    }
  };
  for (let i = 0; i < n; i++) {
    s += within(() => within(() => depth + (i & 3)));
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(7400000));
