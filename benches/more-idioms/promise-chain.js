// Promises made by hand, and chained.
async function run(n) {
  let s = 0;

  for (let i = 0; i < n; i++) {
    s += await new Promise((resolve) => resolve(i & 7))
      .then((x) => x + 1)
      .then((x) => Promise.resolve(x * 2))
      .catch(() => 0)
      .finally(() => s++);
    s &= 0xfffffff;
  }
  return s;
}
run(240000).then((s) => console.log(s));
