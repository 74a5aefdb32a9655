// Flags: --allow-natives-syntax
// An optimized loop over a Map or Set meets the same entries as the interpreter, whatever its body does to the table.
const CHANGES = {
  nothing() {},
  deleteNext: (collection, turn) => collection.delete(turn + 1),
  deleteOwn: (collection, turn) => collection.delete(turn),
  clear: (collection, turn) => turn === 2 && collection.clear(),
  clearAndRefill(collection, turn) {
    if (turn !== 2) return;
    collection.clear();
    for (const key of ["a", "b"]) add(collection, key);
  },
  grow(collection, turn) {
    for (let key = 100; turn === 1 && key < 200; key++) add(collection, key);
  },
  compact(collection, turn) {
    if (turn !== 3) return;
    for (const key of [0, 1, 5]) collection.delete(key);
    for (let key = 100; key < 200; key++) add(collection, key).delete(key);
  },
};
const add = (collection, key) => (collection instanceof Map ? collection.set(key, `v${key}`) : collection.add(key));
const filled = (Kind) => [0, 1, 2, 3, 4, 5, 6].reduce(add, new Kind());

let copies = 0;
const compile = (source) =>
  new Function(
    "collection",
    "change",
    `const met = [];
     for (const item of ${source}) change(collection, met.push(item) - 1);
     return met; // ${copies++}`,
  );

for (const Kind of [Map, Set]) {
  for (const source of ["collection", "collection.keys()", "collection.values()", "collection.entries()"]) {
    const [reference, optimized] = [compile(source), compile(source)];
    %NeverOptimizeFunction(reference);
    %PrepareFunctionForOptimization(optimized);
    for (const [name, change] of Object.entries(CHANGES)) {
      optimized(filled(Kind), CHANGES.nothing);
      %OptimizeFunctionOnNextCall(optimized);
      assertEquals(reference(filled(Kind), change), optimized(filled(Kind), change), `${source}: ${name}`);
    }
  }
}
assertEquals([0, 1, 2, "a", "b"], compile("collection")(filled(Set), CHANGES.clearAndRefill));
assertEquals([0, 1, 2, 3, 4, 6], compile("collection")(filled(Set), CHANGES.compact));

// An iterator that has ended stays so.
function drain(iterator) {
  let count = 0;
  while (!iterator.next().done) count++;
  return count;
}
const set = filled(Set);
%PrepareFunctionForOptimization(drain);
assertEquals(7, drain(set.values()));
%OptimizeFunctionOnNextCall(drain);
const iterator = set.values();
assertEquals(7, drain(iterator));
set.add("late");
assertEquals(0, drain(iterator));
