// Drops a pile of boxes that cannot turn.
import Matter from "matter-js";

const { Bodies, Composite, Engine } = Matter;
measure(() => {
  const engine = Engine.create();
  const box = (_, index) =>
    Bodies.rectangle(40 + (index % 15) * 31, 400 - Math.floor(index / 15) * 35, 30, 30, { inertia: Infinity });
  const boxes = Array.from({ length: 150 }, box);
  Composite.add(engine.world, [...boxes, Bodies.rectangle(300, 450, 900, 40, { isStatic: true })]);
  for (let step = 0; step < 80; step++) Engine.update(engine, 16);
  return boxes.map(({ position }) => Math.round(position.y));
});
