// A template filled by a replacer function.
function run(n) {
  let s = 0;
  const values = { name: "Ada", count: 3, place: "Turin" };
  for (let i = 0; i < n; i++) {
    s += "Dear {name}, {count} parcels wait in {place}.".replace(/\{(\w+)\}/g, (_, key) => values[key]).length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(140000));
