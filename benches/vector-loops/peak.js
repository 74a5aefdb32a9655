// Finds the lowest and the highest sample of each window, to draw a waveform.
function peaks(samples, start, end) {
  let low = 32767;
  let high = -32768;
  for (let i = start; i < end; i++) {
    const sample = samples[i];
    if (sample < low) low = sample;
    if (sample > high) high = sample;
  }
  return high - low;
}
const samples = Int16Array.from({ length: 1 << 16 }, (_, i) => Math.imul(i, i) % 20011);
let total = 0;
for (let round = 0; round < 8000; round++) {
  for (let start = 0; start < samples.length; start += 2048) total += peaks(samples, start, start + 2048);
}
console.log(total);
