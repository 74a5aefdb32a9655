// Flags: --allow-natives-syntax --no-turbo-inlining
// An optimized function finds its receiver and arguments, however many there are and whoever calls it.
"use strict";

function list(a, b, c, d, e) {
  return [this, a, b, c, d, e];
}
function List(a, b, c, d, e) {
  this.words = [new.target, a, b, c, d, e];
}
for (const f of [list, List]) %PrepareFunctionForOptimization(f);
list(), new List();
for (const f of [list, List]) %OptimizeFunctionOnNextCall(f);

const holder = { list };
for (let count = 0; count <= 6; count++) {
  const names = ["x", "1.5", "x", "'text'", "x + 1", "null"].slice(0, count);
  const values = [7, 1.5, 7, "text", 8, null].slice(0, count);
  const expected = Array.from({ length: 5 }, (_, index) => values[index]);
  const caller = new Function("holder", "List", "x", `return [holder.list(${names}), new List(${names}).words];`);
  %PrepareFunctionForOptimization(caller);
  for (let run = 0; run < 2; run++) {
    assertEquals([[holder, ...expected], [List, ...expected]], caller(holder, List, 7));
    %OptimizeFunctionOnNextCall(caller);
  }
  assertEquals([3, ...expected], Reflect.apply(list, 3, values));
}
