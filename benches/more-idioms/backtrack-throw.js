// A parser that backtracks by throwing a plain object.
function run(n) {
  let s = 0;
  const FAILURE = { expected: "digit" };
  const digit = (text, at) => {
    if (text[at] < "0" || text[at] > "9") throw FAILURE;
    return 1;
  };
  const either = (text, at) => {
    try {
      return digit(text, at);
    } catch (error) {
      if (error !== FAILURE) throw error;
      return 2;
    }
  };
  for (let i = 0; i < n; i++) {
    s += either("12a4b678", i & 7);
  }
  return s;
}
console.log(run(300000));
