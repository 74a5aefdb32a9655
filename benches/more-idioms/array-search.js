// Searches in short arrays.
function run(n) {
  let s = 0;
  const names = ["get", "put", "post", "head", "patch"],
    rows = names.map((name, id) => ({ name, id }));
  for (let i = 0; i < n; i++) {
    const name = names[i % 5];
    s +=
      names.indexOf(name) +
      (["put", "post"].includes(name) ? 1 : 0) +
      rows.findLast((r) => r.name === name).id +
      rows.indexOf(rows[i & 3]);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1100000));
