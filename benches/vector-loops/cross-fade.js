// Blends two images by a weight, which rounds and clamps each channel.
function makeBlender(first, second, target) {
  return (weight) => {
    for (let i = 0, length = target.length; i < length; ++i) {
      target[i] = first[i] * (1 - weight) + second[i] * weight;
    }
  };
}
const size = 256 * 128 * 4;
const first = Uint8ClampedArray.from({ length: size }, (_, i) => i % 256);
const second = Uint8ClampedArray.from({ length: size }, (_, i) => (i * 13) % 256);
const frame = new Uint8ClampedArray(size);
const blend = makeBlender(first, second, frame);
let total = 0;
for (let step = 0; step < 3000; step++) {
  blend((step % 100) / 100);
  total += frame[step];
}
console.log(total);
