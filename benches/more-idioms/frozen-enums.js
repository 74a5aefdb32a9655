// Constants in frozen objects.
function run(n) {
  let s = 0;
  const Color = Object.freeze({ Red: Symbol("red"), Green: Symbol("green"), Blue: Symbol("blue") });
  const all = Object.freeze(Object.values(Color));
  const weight = (c) => {
    switch (c) {
      case Color.Red:
        return 3;
      case Color.Green:
        return 6;
      default:
        return 1;
    }
  };
  for (let i = 0; i < n; i++) {
    s += weight(all[i % 3]) + all.indexOf(Color.Blue) + Object.freeze({ x: i & 3 }).x;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(2300000));
