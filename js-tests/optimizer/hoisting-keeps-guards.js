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

// A store that turns integers into other numbers is seen by a load in the same loop, whichever array it is from.
function halve(target, source, step) {
  let sum = 0;
  for (let i = 1; i < 4; i++) {
    target[i] = i * step;
    sum += source[i - 1];
  }
  return sum;
}
const integers = () => Array.of(1, 2, 3, 4);
for (const target of [integers(), Array.of(0.5, 0, 0, 0)]) assertEquals(6, halve(target, integers(), 0.5));
%OptimizeFunctionOnNextCall(halve);
assertEquals(6, halve(integers(), integers(), 0.5));
const both = integers();
assertEquals(2.5, halve(both, both, 0.5));

// A row is loaded once, unless the loop may replace it.
function fillRow(table, row, target, value) {
  let sum = 0;
  for (let i = 0; i < 3; i++) {
    sum += table[row][i];
    target[i] = value;
  }
  return sum;
}
const table = () => [integers(), integers()];
for (let i = 0; i < 2; i++) assertEquals(6, fillRow(table(), 1, integers(), 9));
%OptimizeFunctionOnNextCall(fillRow);
assertEquals(6, fillRow(table(), 1, integers(), 9));
const shared = table();
assertEquals(6, fillRow(shared, 1, shared[1], 9));
assertEquals([9, 9, 9, 4], shared[1]);
// The second turn puts a number where the row was.
assertEquals(NaN, fillRow(shared, 1, shared, 9));
assertThrows(() => fillRow(table(), 2, integers(), 9), TypeError);

// A new function has no slots until its name is read, so nothing may be read from them before the loop.
function lastName(turns) {
  const names = [];
  for (let i = 0; i < turns; i++) names[i & 1] = (() => {}).name;
  return names[0];
}
assertEquals("", lastName(3));
%OptimizeFunctionOnNextCall(lastName);
assertEquals("", lastName(3));
assertEquals("", lastName(20000));
