// Flags: --allow-natives-syntax
// Optimized code that has found nothing under a name finds what is put there later.
function optimized(f, ...operands) {
  %PrepareFunctionForOptimization(f);
  for (let i = 0; i < 2; i++) f(...operands);
  %OptimizeFunctionOnNextCall(f);
  f(...operands);
  expectOptimized(f);
  return f;
}

const DECLARATIONS = {
  assigned: () => (globalThis.assigned = 1),
  declared: () => (0, eval)("var declared = 1"),
  accessor: () => Object.defineProperty(globalThis, "accessor", { get: () => 1 }),
  inherited: () => (Object.prototype.inherited = 1),
  lexical: () => Realm.eval(Realm.current(), "let lexical = 1"),
};
for (const [name, declare] of Object.entries(DECLARATIONS)) {
  const f = optimized(new Function(`return [typeof ${name}, globalThis.${name}]`));
  assertEquals(["undefined", undefined], f());
  declare();
  assertEquals(["number", name === "lexical" ? undefined : 1], f(), name);
  delete Object.prototype.inherited;
}

// A negative index is a name.
const before = () => new Function("list", "index", `return list[index - 1]; // ${Math.random()}`);
const list = [1, 2];
const inArray = optimized(before(), list, 0);
assertEquals([undefined, 1], [inArray(list, 0), inArray(list, 1)]);
list[-1] = "own";
assertEquals("own", inArray(list, 0));

for (const [value, holder] of [[[1], Array.prototype], ["a", String.prototype], ["a", Object.prototype]]) {
  const f = optimized(before(), value, 0);
  Object.defineProperty(holder, -1, { get: () => "inherited", configurable: true });
  assertEquals(["inherited", undefined], [f(value, 0), f(value, -1)]);
  delete holder[-1];
}
