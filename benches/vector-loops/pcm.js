// Converts float samples to 16-bit PCM, as encoders of WAV files do.
const input = Float32Array.from({ length: 8000 }, (_, i) => ((i * 37) % 240) / 100 - 1.2);
const output = new Int16Array(input.length);
let total = 0;
for (let round = 0; round < 20000; round++) {
  for (let i = 0; i < input.length; i++) {
    const sample = Math.max(-1, Math.min(1, input[i]));
    output[i] = sample < 0 ? sample * 0x8000 : sample * 0x7fff;
  }
  total += output[round % input.length];
}
console.log(total);
