// Pipelines of generators, hand-written iterators and iterator helpers.
function* range(from, to) {
  for (let i = from; i < to; i++) yield i;
}
function* map(source, f) {
  for (const item of source) yield f(item);
}
function* filter(source, keep) {
  for (const item of source) if (keep(item)) yield item;
}
function* pairs(source) {
  let previous;
  for (const item of source) {
    if (previous !== undefined) yield [previous, item];
    previous = item;
  }
}

class Tree {
  constructor(from, to) {
    this.value = (from + to) >> 1;
    this.left = from < this.value ? new Tree(from, this.value - 1) : null;
    this.right = this.value < to ? new Tree(this.value + 1, to) : null;
  }
  *[Symbol.iterator]() {
    if (this.left) yield* this.left;
    yield this.value;
    if (this.right) yield* this.right;
  }
}

const collatz = (n) => ({
  [Symbol.iterator]() {
    return this;
  },
  next: () => (n === 1 ? { value: undefined, done: true } : { value: (n = n % 2 ? 3 * n + 1 : n / 2), done: false }),
});

let gaps = 0;
for (const [a, b] of pairs(filter(map(range(0, 2e6), (i) => (i * 7) % 1001), (n) => n % 3 > 0))) gaps += Math.abs(a - b);
console.log(gaps);

const tree = new Tree(1, 20000);
let sum = 0;
for (let round = 0; round < 12; round++) for (const value of tree) sum += value % (round + 2);
console.log(sum);

let steps = 0;
for (const start of range(1, 40000)) for (const value of collatz(start)) steps += value & 1;
console.log(steps);

const repeated = range(0, Infinity).filter((n) => n % 5 > 0).flatMap((n) => [n, n >> 1]).drop(10).take(1e6);
console.log(repeated.reduce((hash, n) => (hash * 31 + n) | 0, 0));
