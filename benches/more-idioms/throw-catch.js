// Exceptions as control flow.
function run(n) {
  let s = 0;
  class Stop extends Error {
    constructor(code) {
      super("stop");
      this.code = code;
    }
  }
  function check(x) {
    if ((x & 15) === 0) throw new Stop(x & 63);
    return 1;
  }
  for (let i = 0; i < n; i++) {
    try {
      s += check(i);
    } catch (error) {
      if (error instanceof Stop) s += error.code;
    } finally {
      s++;
    }
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(390000));
