// Replacing through a table.
function run(n) {
  let s = 0;
  const table = { "&": "&amp;", "<": "&lt;", ">": "&gt;" },
    texts = ["plain text with nothing to do", "a < b && c > d"];
  for (let i = 0; i < n; i++) {
    s += texts[i & 1].replace(/[&<>]/g, (c) => table[c]).length + texts[i & 1].replaceAll(" ", "_").length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(110000));
