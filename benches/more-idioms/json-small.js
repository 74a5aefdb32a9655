// A small record to JSON and back.
function run(n) {
  let s = 0;

  for (let i = 0; i < n; i++) {
    s += JSON.parse(JSON.stringify({ id: i & 255, name: "item", tags: ["x", "y"], price: 9.5, ok: true })).id;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(85000));
