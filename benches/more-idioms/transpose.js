// Transposes and rotates small grids with `map`.
function run(n) {
  let s = 0;
  let grid = Array.from({ length: 4 }, (_, y) => Array.from({ length: 4 }, (_, x) => x * y + x));
  for (let i = 0; i < n; i++) {
    grid = grid[0].map((_, x) => grid.map((row) => row[x]).reverse());
    s += grid[1][2];
  }
  return s;
}
console.log(run(400000));
