// Modular arithmetic on small BigInts.
function run(n) {
  let s = 0;
  function power(base, exponent, modulus) {
    let result = 1n;
    for (; exponent > 0n; exponent >>= 1n) {
      if (exponent & 1n) result = (result * base) % modulus;
      base = (base * base) % modulus;
    }
    return result;
  }
  for (let i = 0; i < n; i++) {
    s += Number(power(BigInt(i + 2), 65537n, 1000000007n) % 10n);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(180000));
