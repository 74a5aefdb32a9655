// Counts by rounded values, in a map with fractional keys.
function run(n) {
  let s = 0;
  const counts = new Map();
  for (let i = 0; i < n; i++) {
    const bucket = Math.round(Math.sin(i) * 50) / 10;
    counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
    s = counts.size;
  }
  return s;
}
console.log(run(3000000));
