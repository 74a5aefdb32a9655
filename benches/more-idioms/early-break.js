// Leaves generators early, so that their `finally` runs.
function run(n) {
  let s = 0;
  function* naturals() {
    try {
      for (let k = 0; ; k++) yield k;
    } finally {
      s++;
    }
  }
  function* take(source, count) {
    for (const value of source) {
      if (count-- === 0) return;
      yield value;
    }
  }
  for (let i = 0; i < n; i++) {
    const [a, b] = take(naturals(), 5);
    s += a + b;
  }
  return s;
}
console.log(run(500000));
