// A generator that is sent values by hand.
function run(n) {
  let s = 0;
  function* averager() {
    let total = 0,
      count = 0;
    for (;;) {
      total += yield count && (total / count) | 0;
      count++;
    }
  }
  const g = averager();
  g.next();
  for (let i = 0; i < n; i++) {
    const { value, done } = g.next(i & 63);
    if (!done) s += value;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(5400000));
