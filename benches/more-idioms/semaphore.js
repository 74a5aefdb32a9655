// Tasks that wait their turn on promises.
async function run(n) {
  let s = 0;
  let free = 2;
  const waiting = [];
  const acquire = () => (free > 0 ? (free--, Promise.resolve()) : new Promise((resolve) => waiting.push(resolve)));
  const release = () => (waiting.length ? waiting.shift()() : free++);
  const task = (k) =>
    acquire()
      .then(() => k & 3)
      .finally(release);
  for (let i = 0; i < n; i++) {
    for (const { value } of await Promise.allSettled([0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(task))) s += value;
  }
  return s;
}
run(12000).then(console.log);
