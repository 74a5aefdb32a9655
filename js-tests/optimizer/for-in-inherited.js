// Flags: --allow-natives-syntax
// Inherited keys follow the own ones, and each is visited only if it is still there.
function entries(object, onKey) {
  let text = "";
  for (const key in object) {
    onKey(key);
    text += `${key}=${object[key]}${Object.hasOwn(object, key) ? "" : "*"} `;
  }
  return text;
}

const base = { shared: 1, b: 0, hidden: 2 };
const make = () => Object.defineProperty({ __proto__: base, a: 3, b: 4 }, "hidden", { value: 5 });
const ignore = () => {};
for (let round = 0; round < 4; round++) {
  %PrepareFunctionForOptimization(entries);
  assertEquals("a=3 b=4 ", entries({ a: 3, b: 4 }, ignore));
  %OptimizeFunctionOnNextCall(entries);
  assertEquals("a=3 b=4 shared=1* ", entries(make(), ignore));
  assertEquals("a=3 shared=1* b=0* hidden=2* ", entries({ __proto__: base, a: 3 }, ignore));
  if (round === 3) expectOptimized(entries);
}
base.late = 6;
assertEquals("a=3 b=4 shared=1* late=6* ", entries(make(), ignore));
assertEquals("a=3 b=4 shared=1* ", entries(make(), () => delete base.late));

Object.prototype.name = Object.prototype.length = "inherited";
const ofFunction = entries(function () {}, ignore);
const ofArray = entries([], ignore);
delete Object.prototype.name;
delete Object.prototype.length;
assertEquals("", ofFunction);
assertEquals("name=inherited* ", ofArray);
