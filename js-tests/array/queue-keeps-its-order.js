// Operations at both ends and in the middle agree with the same ones on a plain array-like.
let seed = 1;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;
const samples = [1, 2.5, "three", { four: 4 }, undefined];

const array = [];
const model = { length: 0 };
function both(name, ...args) {
  assertEquals(Array.prototype[name].apply(model, args) === model, array[name](...args) === array);
}

for (let step = 0; step < 600; step++) {
  const value = samples[random(1 + (step >> 7))];
  const at = random(array.length + 3) - 1;
  const operations = [
    ["push", value, step], ["push", step], ["pop"], ["shift"], ["shift"], ["unshift", value], ["reverse"],
    ["splice", at, random(3)], ["splice", at, random(2), value, step], ["copyWithin", at, 1, 4], ["fill", value, at, at + 2],
  ];
  both(...operations[random(operations.length)]);
  if (step % 50 === 49) {
    delete array[at];
    delete model[at];
  }
  assertEquals(model.length, array.length);
  if (step % 10 === 0) assertEquals(Object.entries(model).slice(0, -1), Object.entries(array));
}
