// A recursive sum over nested arrays.
function run(n) {
  let s = 0;
  const nested = [1, [2, [3, 4], [5, [6, 7]]], 8, [[9], 10]];
  const sum = (x) => (Array.isArray(x) ? x.reduce((t, y) => t + sum(y), 0) : x);
  for (let i = 0; i < n; i++) {
    s += sum(nested) + nested.flat(Infinity).length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(430000));
