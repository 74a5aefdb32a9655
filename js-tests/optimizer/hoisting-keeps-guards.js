// Flags: --allow-natives-syntax
// The only arm of a polymorphic load that goes round the loop is still guarded by its test of the shape.

function count(object, turns) {
  let sum = 0;
  for (let i = 0; i < turns; i++) {
    const { kind } = object;
    if (kind === undefined) return -1;
    sum += kind.length;
  }
  return sum;
}
const wide = (extra) => Object.assign({}, { a: 0, b: 0, c: 0, d: 0, kind: "xy" }, extra);
const objects = [wide({}), wide({ e: 0 }), {}];
assertEquals([6, 6, -1], objects.map((object) => count(object, 3)));
%OptimizeFunctionOnNextCall(count);
assertEquals([6, 6, -1], objects.map((object) => count(object, 3)));
expectOptimized(count);
