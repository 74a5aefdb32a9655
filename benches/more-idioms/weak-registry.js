// Private data in a WeakMap and a WeakSet.
function run(n) {
  let s = 0;
  const data = new WeakMap(),
    seen = new WeakSet();
  class Box {
    constructor(v) {
      data.set(this, { v });
    }
    get v() {
      return data.get(this).v;
    }
  }
  const boxes = Array.from({ length: 50 }, (_, k) => new Box(k));
  for (let i = 0; i < n; i++) {
    const box = boxes[i % 50];
    if (!seen.has(box)) seen.add(box);
    s += box.v;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(4500000));
