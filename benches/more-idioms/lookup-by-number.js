// Objects with numbers for keys.
function run(n) {
  let s = 0;
  const names = { 200: "OK", 301: "Moved", 404: "Not Found", 500: "Error" };
  const codes = [200, 404, 302, 500, 200, 301];
  for (let i = 0; i < n; i++) {
    const counts = {};
    for (const c of codes) counts[c] = (counts[c] ?? 0) + (names[c]?.length ?? 0);
    s += Object.keys(counts).length + counts[200];
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(54000));
