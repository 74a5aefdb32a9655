// A recursive Fourier transform on small objects.
function run(n) {
  let s = 0;
  const fft = (values) => {
    if (values.length === 1) return values;
    const [even, odd] = [0, 1].map((side) => fft(values.filter((_, k) => k % 2 === side)));
    const turned = odd.map(({ re, im }, k) => {
      const angle = (-2 * Math.PI * k) / values.length;
      return { re: re * Math.cos(angle) - im * Math.sin(angle), im: re * Math.sin(angle) + im * Math.cos(angle) };
    });
    return [
      ...even.map((a, k) => ({ re: a.re + turned[k].re, im: a.im + turned[k].im })),
      ...even.map((a, k) => ({ re: a.re - turned[k].re, im: a.im - turned[k].im })),
    ];
  };
  const signal = Array.from({ length: 256 }, (_, k) => ({ re: k % 7, im: 0 }));
  for (let i = 0; i < n; i++) {
    s += Math.round(fft(signal)[0].re);
  }
  return s;
}
console.log(run(800));
