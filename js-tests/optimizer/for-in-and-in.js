// Flags: --allow-natives-syntax

function describe(object, other, during) {
  let text = "";
  for (const key in object) {
    during(object, key);
    text += `${key}=${object[key]}/${other[key]}${Object.prototype.hasOwnProperty.call(object, key) ? "" : "^"} `;
  }
  return text;
}
const nothing = () => {};
%NeverOptimizeFunction(nothing);
const wide = () => Object.assign({}, ...[..."abcdefg"].map((key, value) => ({ [key]: value })));
const cases = [
  ["a=1/3 b=2/4 ", () => [{ a: 1, b: 2 }, { a: 3, b: 4 }, nothing]],
  ["a=0/0 b=1/1 c=2/2 d=3/3 e=4/4 f=5/5 g=6/6 ", () => [wide(), wide(), nothing]],
  ["a=1/4 b=2/3 ", () => [{ a: 1, b: 2 }, { b: 3, a: 4 }, nothing]],
  ["a=1/1 ", () => [{ a: 1, b: 2 }, { a: 1 }, (object) => delete object.b]],
  ["a=7/1 ", () => [{ get a() { return 7; } }, { a: 1 }, nothing]],
  ["b=2/1 ", () => [{ [Symbol.iterator]: 0, b: 2 }, { b: 1 }, nothing]],
  ["0=5/s a=1/undefined^ ", () => [{ __proto__: { a: 1 }, 0: 5 }, "s", nothing]],
  ["", () => [null, null, nothing]],
];
for (const [expected, make] of [cases[0], ...cases, ...cases]) {
  assertEquals(expected, describe(...make()));
  %OptimizeFunctionOnNextCall(describe);
}
describe(...cases[0][1]());
expectOptimized(describe);

const has = (object) => "key" in object;
const parent = {};
const objects = [{ key: undefined }, { __proto__: parent }];
objects.map(has);
%OptimizeFunctionOnNextCall(has);
assertEquals([true, false], objects.map(has));
expectOptimized(has);
parent.key = 1;
assertEquals([true, true], objects.map(has));
