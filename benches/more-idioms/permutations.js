// Permutations by recursion and copying.
function run(n) {
  let s = 0;
  const permute = (xs) =>
    xs.length < 2 ? [xs] : xs.flatMap((x, k) => permute([...xs.slice(0, k), ...xs.slice(k + 1)]).map((p) => [x, ...p]));
  for (let i = 0; i < n; i++) {
    s += permute([1, 2, 3, i & 7]).length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(8900));
