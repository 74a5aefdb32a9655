// The game of life on a set of coordinates as text.
function run(n) {
  let s = 0;
  let cells = new Set(["1,0", "2,0", "0,1", "1,1", "1,2"]);
  for (let i = 0; i < n; i++) {
    const counts = new Map();
    for (const cell of cells) {
      const [x, y] = cell.split(",").map(Number);
      for (const dx of [-1, 0, 1])
        for (const dy of [-1, 0, 1])
          if (dx || dy) {
            const key = `${x + dx},${y + dy}`;
            counts.set(key, (counts.get(key) || 0) + 1);
          }
    }
    cells = new Set(
      [...counts].filter(([key, count]) => count === 3 || (count === 2 && cells.has(key))).map(([key]) => key),
    );
    s += cells.size;
  }
  return s;
}
console.log(run(500));
