// Takes numbers apart through their text.
function run(n) {
  let s = 0;
  for (let i = 0; i < n; i++) {
    s += String(i * 31)
      .split("")
      .map(Number)
      .reduce((sum, digit, place) => sum + (place % 2 ? digit : (digit * 2) % 9), 0);
  }
  return s;
}
console.log(run(400000));
