// Records grouped by a field.
function run(n) {
  let s = 0;
  const rows = Array.from({ length: 50 }, (_, k) => ({ kind: "k" + (k % 7), value: k }));
  for (let i = 0; i < n; i++) {
    s +=
      Object.groupBy(rows, (r) => r.kind).k3.length +
      rows.reduce((all, r) => ((all[r.kind] ||= []).push(r), all), {}).k1.length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(18000));
