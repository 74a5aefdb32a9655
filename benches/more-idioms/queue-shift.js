// An array used as a queue.
function run(n) {
  let s = 0;
  const queue = Array.from({ length: 300 }, (_, k) => k);
  for (let i = 0; i < n; i++) {
    queue.push(i & 7);
    s += queue.shift();
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1200000));
