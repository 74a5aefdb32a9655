// One sum that is used on integers, then fractions, then text.
function run(n) {
  let s = 0;
  const sum = (items) => {
    let total = items[0];
    for (let k = 1; k < items.length; k++) total += items[k];
    return total;
  };
  const inputs = [(k) => k, (k) => k + 0.5, (k) => BigInt(k), (k) => "s" + k].map((make) =>
    Array.from({ length: 30 }, (_, k) => make(k)),
  );
  for (let i = 0; i < n; i++) {
    s += String(sum(inputs[Math.floor((i * 4) / n)])).length;
  }
  return s;
}
console.log(run(300000));
