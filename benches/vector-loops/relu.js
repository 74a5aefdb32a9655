// A bias and a rectifier over the rows of a tensor, as a neural network's CPU back end has them.
class Tensor {
  constructor(rows, columns, fill) {
    this.shape = [rows, columns];
    this.values = Float32Array.from({ length: rows * columns }, (_, i) => fill(i));
  }
}
function biasAndRelu(input, bias, output) {
  const [rows, columns] = input.shape;
  let offset = 0;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const sum = input.values[offset] + bias.values[column];
      output.values[offset++] = sum > 0 ? sum : 0;
    }
  }
}
const input = new Tensor(32, 512, (i) => ((i * 7919) % 201) / 100 - 1);
const bias = new Tensor(1, 512, (i) => (i % 9) / 20 - 0.2);
const output = new Tensor(32, 512, () => 0);
for (let round = 0; round < 20000; round++) biasAndRelu(input, bias, output);
console.log(output.values.reduce((sum, value) => sum + value, 0));
