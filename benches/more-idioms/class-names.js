// A list of classes from flags.
function run(n) {
  let s = 0;
  const names = (...parts) =>
    parts.flatMap((p) => (typeof p === "string" ? p : Object.keys(p).filter((k) => p[k]))).join(" ");
  for (let i = 0; i < n; i++) {
    s += names("button", { active: i & 1, disabled: i & 2, large: true }, "rounded").length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(220000));
