// Builds numerals from a table of pairs.
function run(n) {
  let s = 0;
  const table = Object.entries({
    M: 1000,
    CM: 900,
    D: 500,
    CD: 400,
    C: 100,
    XC: 90,
    L: 50,
    XL: 40,
    X: 10,
    IX: 9,
    V: 5,
    IV: 4,
    I: 1,
  });
  for (let i = 0; i < n; i++) {
    let rest = i % 3999,
      text = "";
    for (const [letters, value] of table) {
      text += letters.repeat(Math.floor(rest / value));
      rest %= value;
    }
    s += text.length;
  }
  return s;
}
console.log(run(400000));
