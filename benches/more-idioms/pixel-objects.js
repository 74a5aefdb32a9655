// Reads pixels through small arrays that are returned and spread.
function run(n) {
  let s = 0;
  const image = new Uint8ClampedArray(4096).map((_, k) => k * 5);
  const pixel = (at) => [image[at], image[at + 1], image[at + 2]];
  const luma = (r, g, b) => 0.3 * r + 0.59 * g + 0.11 * b;
  for (let i = 0; i < n; i++) {
    const at = (i * 4) & 4095;
    const gray = luma(...pixel(at));
    image.set([gray, gray + 9, 255 - gray], at);
    s += image[at];
  }
  return s;
}
console.log(run(3000000));
