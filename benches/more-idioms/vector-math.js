// Small objects of doubles.
function run(n) {
  let s = 0;
  class Vec {
    constructor(x, y, z) {
      this.x = x;
      this.y = y;
      this.z = z;
    }
    add(o) {
      return new Vec(this.x + o.x, this.y + o.y, this.z + o.z);
    }
    scale(k) {
      return new Vec(this.x * k, this.y * k, this.z * k);
    }
  }
  const bodies = Array.from({ length: 64 }, (_, k) => ({ at: new Vec(k, 0.5, 1), speed: new Vec(0.1, k / 9, 0.3) }));
  for (let i = 0; i < n; i++) {
    const body = bodies[i & 63];
    body.at = body.at.add(body.speed.scale(0.01));
    s += body.at.z > 2 ? 1 : 0;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(330000));
