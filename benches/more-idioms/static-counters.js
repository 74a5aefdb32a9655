// Static and private static members.
function run(n) {
  let s = 0;
  class Ids {
    static #next = 0;
    static prefix = "n";
    static take() {
      return Ids.#next++ & 1023;
    }
    static #is(x) {
      return x > 5;
    }
    static test(x) {
      return this.#is(x);
    }
  }
  for (let i = 0; i < n; i++) {
    s += Ids.take() + (Ids.test(i & 7) ? Ids.prefix.length : 0);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(4700000));
