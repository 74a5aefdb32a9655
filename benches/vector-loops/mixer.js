// Adds tracks into an output block with their gains, and clips it, as an audio worklet does.
class Mixer {
  constructor(tracks) {
    this.tracks = tracks;
    this.output = new Float32Array(1024);
  }

  process() {
    this.output.fill(0);
    for (const track of this.tracks) {
      for (let i = 0; i < this.output.length; i++) this.output[i] += track.samples[i] * track.gain;
    }
    for (let i = 0; i < this.output.length; i++) this.output[i] = Math.max(-1, Math.min(1, this.output[i]));
  }
}
const wave = (pitch) => Float32Array.from({ length: 1024 }, (_, i) => ((i * pitch) % 64) / 32 - 1);
const mixer = new Mixer([3, 5, 7, 11].map((pitch) => ({ samples: wave(pitch), gain: pitch / 16 })));
for (let block = 0; block < 100000; block++) mixer.process();
console.log(mixer.output[9], mixer.output[700]);
