// The Sobel operator on a gray image, with a threshold.
function findEdges(image, edges, width, height, threshold) {
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const at = y * width + x;
      const above = image[at - width - 1] + 2 * image[at - width] + image[at - width + 1];
      const below = image[at + width - 1] + 2 * image[at + width] + image[at + width + 1];
      const left = image[at - width - 1] + 2 * image[at - 1] + image[at + width - 1];
      const right = image[at - width + 1] + 2 * image[at + 1] + image[at + width + 1];
      edges[at] = Math.abs(above - below) + Math.abs(left - right) > threshold ? 255 : 0;
    }
  }
}
const [width, height] = [400, 300];
const image = Uint8Array.from({ length: width * height }, (_, i) => (i * i) >> 9);
const edges = new Uint8Array(image.length);
let total = 0;
for (let round = 0; round < 1000; round++) {
  findEdges(image, edges, width, height, 100 + (round % 300));
  total += edges[5000 + round];
}
console.log(total);
