// Each access is warmed up first, so that a stale cache would give the old answer.
function warm(access) {
  let result;
  for (let i = 0; i < 20; i++) result = access();
  return result;
}

const top = { method: 1 };
const middle = Object.create(top);
const instance = Object.create(middle);
const read = () => instance.method;

assertEquals(1, warm(read));
top.method = 2;
assertEquals(2, warm(read));
top.method = 3;
assertEquals(3, warm(read));
middle.method = 4;
assertEquals(4, warm(read));
Object.defineProperty(middle, "method", { get: () => 5, configurable: true });
assertEquals(5, warm(read));
delete middle.method;
assertEquals(3, warm(read));
Object.setPrototypeOf(middle, null);
assertEquals(undefined, warm(read));
Object.setPrototypeOf(middle, new Proxy({}, { get: () => 6 }));
assertEquals(6, warm(read));

function Point() {
  this.x = 1;
}
assertEquals(1, warm(() => new Point()).x);
Object.defineProperty(Point.prototype, "x", { value: 7 });
assertEquals(7, warm(() => new Point()).x);
Point.prototype = { set x(value) { this.y = value; } };
assertEquals(["y"], Object.keys(warm(() => new Point())));

const holey = [0, , 2];
assertEquals(undefined, warm(() => holey[1]));
Array.prototype[1] = "inherited";
assertEquals("inherited", warm(() => holey[1]));
