// Replacing with a callback.
function run(n) {
  let s = 0;
  const names = ["background-color", "border-top-left-radius", "margin"];
  for (let i = 0; i < n; i++) {
    s += names[i % 3].replace(/-(\w)/g, (_, c) => c.toUpperCase()).length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(140000));
