// Moves particles that are kept as a structure of arrays, and finds their speeds through a callback.
const count = 3000;
const column = (seed) => Float64Array.from({ length: count }, (_, i) => ((i * seed) % 97) / 10);
const world = { x: column(3), y: column(5), vx: column(7), vy: column(11), speed: new Float64Array(count) };
function times(n, action) {
  for (let i = 0; i < n; i++) action(i);
}
function step({ x, y, vx, vy, speed }, dt) {
  times(count, (i) => {
    vy[i] -= 9.81 * dt;
    x[i] += vx[i] * dt;
    y[i] += vy[i] * dt;
    speed[i] = Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]);
  });
}
for (let frame = 0; frame < 60000; frame++) step(world, 1 / 1024);
console.log(world.x[17], world.y[2999], world.speed[100]);
