// Defaults in parameters and patterns.
function run(n) {
  let s = 0;
  const area = ({ width = 1, height = width, scale: [x, y] = [1, 1] } = {}, ...margins) =>
    width * height * x * y + margins.length;
  const all = [{ width: 2 }, { width: 3, height: 4, scale: [2, 1] }, undefined];
  for (let i = 0; i < n; i++) {
    s += area(all[i % 3], 1, 2);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(15000000));
