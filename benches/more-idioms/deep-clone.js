// A recursive copy of nested data.
function run(n) {
  let s = 0;
  const clone = (v) =>
    Array.isArray(v)
      ? v.map(clone)
      : v && typeof v === "object"
        ? Object.fromEntries(Object.entries(v).map(([k, x]) => [k, clone(x)]))
        : v;
  const data = {
    id: 1,
    tags: ["a", "b"],
    owner: { name: "n", address: { zip: 12345, city: "c" } },
    scores: [1, 2.5, 3],
  };
  for (let i = 0; i < n; i++) {
    s += clone(data).tags.length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(17000));
