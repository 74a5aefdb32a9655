// Rounding, formatting and parsing amounts.
function run(n) {
  let s = 0;

  for (let i = 0; i < n; i++) {
    const amount = Math.round(i * 1.0825 * 100) / 100;
    s += parseFloat(`${amount}`) === amount ? String(amount).length : 0;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(420000));
