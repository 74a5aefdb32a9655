// Orders modules by their imports, with sets for the visited.
function run(n) {
  let s = 0;
  const imports = Object.fromEntries(
    Array.from({ length: 200 }, (_, k) => [
      `module${k}`,
      [k >> 1, k >> 2, k - 1].filter((other) => other >= 0 && other < k).map((other) => `module${other}`),
    ]),
  );
  for (let i = 0; i < n; i++) {
    const seen = new Set(),
      order = [];
    const visit = (name) => {
      if (seen.has(name)) return;
      seen.add(name);
      imports[name].forEach(visit);
      order.push(name);
    };
    Object.keys(imports).reverse().forEach(visit);
    s += order.length;
  }
  return s;
}
console.log(run(4000));
