// A Set keyed by coordinates in a template.
function run(n) {
  let s = 0;
  let seen = new Set();
  for (let i = 0; i < n; i++) {
    const key = `${i % 97},${i % 89}`;
    if (seen.has(key)) s++;
    else seen.add(key);
    if (i % 20000 === 0) seen = new Set();
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(460000));
