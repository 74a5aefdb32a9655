// Values computed by getters of several classes.
function run(n) {
  let s = 0;
  class Shape {
    get size() {
      return this.area > 10 ? 2 : 1;
    }
  }
  class Square extends Shape {
    side = 3;
    get area() {
      return this.side ** 2;
    }
  }
  class Circle extends Shape {
    r = 2;
    get area() {
      return Math.PI * this.r * this.r;
    }
  }
  class Line extends Shape {
    get area() {
      return 0;
    }
  }
  const all = [new Square(), new Circle(), new Line()];
  for (let i = 0; i < n; i++) {
    for (const shape of all) s += shape.size;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1600000));
