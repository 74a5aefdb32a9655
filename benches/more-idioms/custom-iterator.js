// An iterator written by hand, spread and destructured.
function run(n) {
  let s = 0;
  class Range {
    constructor(end) {
      this.end = end;
    }
    [Symbol.iterator]() {
      let k = 0;
      const end = this.end;
      return { next: () => (k < end ? { value: k++, done: false } : { value: undefined, done: true }) };
    }
  }
  for (let i = 0; i < n; i++) {
    for (const k of new Range(10)) s += k;
    const [a, b] = new Range(3);
    s += a + b + [...new Range(5)].length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(74000));
