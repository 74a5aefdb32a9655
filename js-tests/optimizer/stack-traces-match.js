// Flags: --allow-natives-syntax

class Shape {
  constructor() { this.stack = [1].map(function each() { return new Error("made").stack; })[0]; }
}
const maker = { __proto__: { get shape() { return new Shape(); } }, make() { return this.shape; } };
function trace() { return maker.make().stack; }

const stacks = [];
for (let run = 0; run < 3; run++) {
  if (run === 2) %OptimizeFunctionOnNextCall(trace);
  stacks.push(trace());
}
expectOptimized(trace);
assertEquals(stacks[0], stacks[2]);
assertTrue(/each .*\n.*map .*\n.*new Shape /.test(stacks[2]), stacks[2]);
