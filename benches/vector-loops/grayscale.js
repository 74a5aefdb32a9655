// Turns the pixels of an RGBA image gray, in a class as canvas filters have it.
class Bitmap {
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.data = new Uint8ClampedArray(width * height * 4);
  }

  grayscale(target) {
    const { data } = this;
    const out = target.data;
    for (let i = 0; i < data.length; i += 4) {
      const gray = (77 * data[i] + 150 * data[i + 1] + 29 * data[i + 2]) >> 8;
      out[i] = gray;
      out[i + 1] = gray;
      out[i + 2] = gray;
      out[i + 3] = data[i + 3];
    }
  }
}
const photo = new Bitmap(320, 200);
const result = new Bitmap(320, 200);
for (let i = 0; i < photo.data.length; i++) photo.data[i] = (i * 31) % 251;
for (let round = 0; round < 4000; round++) photo.grayscale(result);
console.log(result.data.reduce((sum, byte) => sum + byte, 0));
