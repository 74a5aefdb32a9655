// Reuses objects, whose fields are cleared to null.
function run(n) {
  let s = 0;
  const pool = [];
  const live = [];
  for (let i = 0; i < n; i++) {
    const event = pool.pop() ?? { type: null, x: null, target: null };
    event.type = i & 1 ? "move" : "down";
    event.x = i * 0.5;
    event.target = pool;
    live.push(event);
    if (live.length === 16)
      while (live.length) {
        const done = live.pop();
        s += done.x > 100;
        done.type = done.x = done.target = null;
        pool.push(done);
      }
  }
  return s;
}
console.log(run(5000000));
