// Backtracking with bit masks and an early return.
function run(n) {
  let s = 0;
  const solve = (row, columns, left, right) => {
    if (row === 8) return 1;
    let count = 0;
    for (let free = ~(columns | left | right) & 255; free; free &= free - 1) {
      const bit = free & -free;
      count += solve(row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1) + Math.clz32(bit) * 0;
    }
    return count;
  };
  for (let i = 0; i < n; i++) {
    s += solve(0, 0, 0, 0);
  }
  return s;
}
console.log(run(5000));
