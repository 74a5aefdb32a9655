// A Map turned into arrays and back.
function run(n) {
  let s = 0;
  const map = new Map(Array.from({ length: 20 }, (_, k) => ["k" + k, k]));
  for (let i = 0; i < n; i++) {
    s += new Map([...map].filter(([, v]) => v & 1)).size + Array.from(map.values()).length + Math.max(...map.values());
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(59000));
