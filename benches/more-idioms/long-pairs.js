// 64-bit products in pairs of 32-bit halves, as translated Java has them.
function run(n) {
  let s = 0;
  class Long {
    constructor(low, high) {
      this.low = low | 0;
      this.high = high | 0;
    }
    add(other) {
      const low = (this.low >>> 0) + (other.low >>> 0);
      return new Long(low, this.high + other.high + (low > 0xffffffff));
    }
    shiftLeft(count) {
      return new Long(this.low << count, (this.high << count) | (this.low >>> (32 - count)));
    }
    xor(other) {
      return new Long(this.low ^ other.low, this.high ^ other.high);
    }
  }
  let state = new Long(12345, 678);
  for (let i = 0; i < n; i++) {
    state = state.xor(state.shiftLeft(13)).add(new Long(i, 1));
    s += state.high & 1;
  }
  return s;
}
console.log(run(20000000));
