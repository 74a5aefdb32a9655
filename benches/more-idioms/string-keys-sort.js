// Keys in order, as for a canonical form.
function run(n) {
  let s = 0;
  const o = { zeta: 1, alpha: 2, mid: 3, beta: 4, omega: 5, gamma: 6 };
  for (let i = 0; i < n; i++) {
    s += Object.keys(o)
      .sort()
      .map((k) => `${k}=${o[k]}`)
      .join("&").length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(190000));
