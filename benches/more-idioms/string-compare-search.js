// A binary search among words.
function run(n) {
  let s = 0;
  const words = Array.from({ length: 500 }, (_, k) => `word${(k * 7919) % 1000}`).sort();
  for (let i = 0; i < n; i++) {
    const w = words[i % 500];
    let lo = 0,
      hi = 500;
    while (lo < hi) {
      const mid = (lo + hi) >>> 1;
      if (words[mid] < w) lo = mid + 1;
      else hi = mid;
    }
    s += lo;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1500000));
