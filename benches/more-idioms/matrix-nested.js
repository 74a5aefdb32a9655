// A grid of nested arrays, made and summed.
function run(n) {
  let s = 0;

  for (let i = 0; i < n; i++) {
    const grid = Array.from({ length: 12 }, () => new Array(12).fill(1));
    for (let y = 1; y < 12; y++) for (let x = 1; x < 12; x++) grid[y][x] = (grid[y - 1][x] + grid[y][x - 1]) % 1000;
    s += grid[11][11];
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(23000));
