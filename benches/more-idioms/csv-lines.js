// Lines of comma-separated values, as records.
function run(n) {
  let s = 0;
  const text = Array.from({ length: 20 }, (_, k) => `${k},name ${k},${k * 1.5},${k % 2 == 0}`).join("\n");
  const heads = ["id", "name", "price", "even"];
  for (let i = 0; i < n; i++) {
    for (const line of text.split("\n")) {
      const row = Object.fromEntries(line.split(",").map((cell, k) => [heads[k], cell]));
      s += parseFloat(row.price) | 0;
    }
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(7200));
