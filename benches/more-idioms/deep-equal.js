// A recursive comparison by keys.
function run(n) {
  let s = 0;
  function equal(a, b) {
    if (a === b) return true;
    if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((k) => Object.hasOwn(b, k) && equal(a[k], b[k]));
  }
  const make = () => ({ id: 1, tags: ["a", "b"], owner: { name: "n", age: 4 } });
  const a = make(),
    b = make();
  for (let i = 0; i < n; i++) {
    s += equal(a, b) ? 1 : 0;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(24000));
