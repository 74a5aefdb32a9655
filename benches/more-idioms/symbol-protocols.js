// Objects that convert themselves.
function run(n) {
  let s = 0;
  class Money {
    constructor(c) {
      this.c = c;
    }
    valueOf() {
      return this.c;
    }
    toString() {
      return `$${this.c}`;
    }
    toJSON() {
      return this.c;
    }
  }
  const prices = [new Money(3), new Money(40)];
  for (let i = 0; i < n; i++) {
    s += prices[0] + prices[1] + `${prices[i & 1]}`.length + (prices[0] < prices[1] ? 1 : 0);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(630000));
