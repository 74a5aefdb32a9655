// Curried and composed functions.
function run(n) {
  let s = 0;
  const curry = (f) =>
    function next(...a) {
      return a.length >= f.length ? f(...a) : (...b) => next(...a, ...b);
    };
  const pipe =
    (...fs) =>
    (x) =>
      fs.reduce((v, f) => f(v), x);
  const add = curry((a, b, c) => a + b + c);
  for (let i = 0; i < n; i++) {
    s += pipe(add(1)(2), add(i & 3, 1))(5);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(120000));
