// Rows as objects with scattered integer keys.
function run(n) {
  let s = 0;
  const rows = Array.from({ length: 200 }, (_, y) => {
    const row = {};
    for (let k = 1; k < 8; k++) row[(y * 131 + k * 977) % 5000] = k;
    return row;
  });
  const vector = new Float64Array(5000).fill(2);
  for (let i = 0; i < n; i++) {
    for (const row of rows) for (const column in row) s += row[column] * vector[column];
  }
  return s;
}
console.log(run(600));
