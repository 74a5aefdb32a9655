// Options merged over defaults.
function run(n) {
  let s = 0;
  const defaults = { retries: 3, timeout: 100, verbose: false, name: "x" };
  for (let i = 0; i < n; i++) {
    s += Object.assign({}, defaults, { timeout: i & 7, extra: 1 }).timeout;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1300000));
