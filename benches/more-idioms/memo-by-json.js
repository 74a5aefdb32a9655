// Memoizes on the JSON of the arguments.
function run(n) {
  let s = 0;
  const cache = new Map();
  const area = (...sides) => {
    const key = JSON.stringify(sides);
    if (!cache.has(key)) cache.set(key, sides[0] * sides[1].height);
    return cache.get(key);
  };
  for (let i = 0; i < n; i++) {
    s += area(i % 50, { height: i % 7 });
  }
  return s;
}
console.log(run(500000));
