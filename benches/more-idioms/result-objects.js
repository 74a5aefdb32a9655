// Errors as values.
function run(n) {
  let s = 0;
  const ok = (value) => ({ ok: true, value });
  const fail = (error) => ({ ok: false, error });
  const parse = (t) => (/^\d+$/.test(t) ? ok(Number(t)) : fail(`bad: ${t}`));
  const texts = ["12", "x7", "900", "", "41"];
  for (let i = 0; i < n; i++) {
    const r = parse(texts[i % 5]);
    s += r.ok ? r.value : r.error.length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(4500000));
