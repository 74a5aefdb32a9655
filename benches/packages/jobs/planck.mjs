// Drops boxes and balls into a heap.
import { Box, Circle, Edge, World } from "planck";

measure(() => {
  const world = new World({ gravity: { x: 0, y: -10 } });
  world.createBody().createFixture(new Edge({ x: -40, y: 0 }, { x: 40, y: 0 }));
  for (let n = 0; n < 60; n++) {
    const body = world.createDynamicBody({ x: (n % 6) * 1.1 + n / 100, y: 0.6 + Math.floor(n / 6) * 1.1 });
    body.createFixture(n % 4 ? new Box(0.5, 0.5) : new Circle(0.5), { density: 1, friction: 0.4 });
  }
  for (let step = 0; step < 60; step++) world.step(1 / 60);
  return world.getBodyCount();
});
