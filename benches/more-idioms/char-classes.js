// Characters told apart by small patterns.
function run(n) {
  let s = 0;
  const text = "let x1 = foo(42) + bar_baz;";
  for (let i = 0; i < n; i++) {
    for (let k = 0; k < text.length; k++) {
      const c = text[k];
      s += /\s/.test(c) ? 0 : /[0-9]/.test(c) ? 1 : c.toUpperCase() !== c ? 2 : 3;
    }
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(84000));
