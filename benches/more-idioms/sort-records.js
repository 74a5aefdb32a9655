// A sort by two fields.
function run(n) {
  let s = 0;
  const rows = Array.from({ length: 100 }, (_, k) => ({ name: "n" + ((k * 37) % 50), age: (k * 13) % 9 }));
  for (let i = 0; i < n; i++) {
    s += rows.toSorted((a, b) => a.age - b.age || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0))[3].age;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(8100));
