// Flags: --allow-natives-syntax
// `in`, `hasOwnProperty` and a computed key that stays the same ask the shared cache in line. They must see every change.

/** Only a few misses tell the cache, so it takes many calls to fill it. */
function hot(f, ...calls) {
  for (const args of [...calls, ...calls]) f(...args);
  %OptimizeFunctionOnNextCall(f);
  for (const args of calls) for (let i = 0; i < 600; i++) f(...args);
  return f;
}

const parent = { inherited: 1, unset: undefined, set onlySetter(_) {} };
const heirs = ["a", "b", "c", "d", "e", "f"].map((name) => Object.assign(Object.create(parent), { [name]: 1, own: undefined }));
const keys = ["own", "inherited", "unset", "onlySetter", "missing"];
const everyPair = heirs.flatMap((heir) => keys.map((key) => [heir, key]));
const answers = (ask, object) => keys.map((key) => ask(object, key));

(function presence() {
  const has = hot((object, key) => key in object, ...everyPair);
  const hasOwn = hot((object, key) => Object.hasOwn(object, key), ...everyPair);
  const hasOwnMethod = hot((object, key) => Object.prototype.hasOwnProperty.call(object, key), ...everyPair);
  assertEquals([true, true, true, true, false], answers(has, heirs[0]));
  for (const ask of [hasOwn, hasOwnMethod]) assertEquals([true, false, false, false, false], answers(ask, heirs[0]));

  parent.missing = 1;
  delete parent.inherited;
  delete heirs[1].own;
  heirs[2].unset = 2;
  assertEquals([false, false, true, true, true], answers(has, heirs[1]));
  assertEquals([true, false, true, false, false], answers(hasOwn, heirs[2]));
  assertTrue(has(new Proxy({}, { has: () => true }), "own"));
  assertTrue(hasOwnMethod("text", "length"));
  assertTrue(hasOwn([5], 0));
  assertTrue(hasOwn(heirs[0], { toString: () => "own" }));
  assertThrows(() => has("text", "own"), TypeError);
  assertThrows(() => hasOwn(null, "own"), TypeError);
})();

(function oneName() {
  const tag = Symbol();
  const tagged = heirs.map((heir, index) => Object.assign(heir, { [tag]: index }));
  const load = hot((object, key) => object[key], ...tagged.map((object) => [object, tag]));
  const store = hot((object, key, value) => (object[key] = value), ...tagged.map((object) => [object, tag, 7]));
  assertEquals(7, load(tagged[3], tag));
  store(tagged[3], "other", 8);
  store(tagged[3], 0, 9);
  assertEquals([7, 8, 9, 2], [load(tagged[3], tag), load(tagged[3], "other"), load(tagged[3], 0), load([1, 2], "length")]);
  store(Object.freeze(tagged[4]), tag, 1);
  assertEquals(7, load(tagged[4], tag));
})();

(function primitivesAmongManyShapes() {
  const then = hot((value) => value.then, ...[...heirs, "text", 1, true].map((value) => [value]));
  String.prototype.then = "of strings";
  Object.defineProperty(Number.prototype, "then", { get() { "use strict"; return this; }, configurable: true });
  assertEquals(["of strings", 5, undefined], ["text", 5, true].map(then));
  delete String.prototype.then;
  delete Number.prototype.then;
  assertEquals([undefined, undefined], ["text", 5].map(then));
})();

(function textsToNumbers() {
  const toNumber = hot((value) => +value, ["12"], ["1.5"]);
  assertEquals([-0, NaN, 16, 0, 1, 3], ["-0", "x", "0x10", null, true, { valueOf: () => 3 }].map(toNumber));
  assertThrows(() => toNumber(1n), TypeError);
})();
