// Calls through a helper that checks arity, as translated ML does.
function run(n) {
  let s = 0;
  const call = (f, args) => {
    const missing = f.length - args.length;
    if (missing === 0) return f(...args);
    if (missing < 0) return call(f(...args.slice(0, f.length)), args.slice(f.length));
    return (x) => call(f, args.concat([x]));
  };
  const functions = [(a, b) => a + b, (a) => (b) => a - b, (a, b, c) => a * b + c];
  for (let i = 0; i < n; i++) {
    const result = call(functions[i % 3], [i & 15, 3]);
    s += typeof result === "function" ? result(1) : result;
  }
  return s;
}
console.log(run(2000000));
