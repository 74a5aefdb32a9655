// Exact fractions of BigInts.
function run(n) {
  let s = 0;
  const gcd = (a, b) => {
    while (b) [a, b] = [b, a % b];
    return a;
  };
  let top = 0n,
    bottom = 1n;
  for (let i = 0; i < n; i++) {
    if (i % 60 === 0) [top, bottom] = [0n, 1n];
    const next = BigInt((i % 60) + 1);
    top = top * next + bottom;
    bottom *= next;
    const common = gcd(top, bottom);
    top /= common;
    bottom /= common;
    s += Number(top % 10n);
  }
  return s;
}
console.log(run(40000));
