// Flags: --allow-natives-syntax
// `f.arguments` and `f.caller` are first read long after `f` could have been inlined.
function look(isTime) { return isTime ? [inner.arguments[1], inner.caller] : null; }
function inner(isTime, value) { return look(isTime); }
function outer(isTime) { return inner(isTime, 7); }

let found;
for (let i = 0; i <= 100000; i++) {
  if (i === 3) %OptimizeFunctionOnNextCall(outer);
  if (i === 4) expectOptimized(outer);
  found = outer(i === 100000);
}
assertEquals([7, outer], found);
