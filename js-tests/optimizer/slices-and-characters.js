// Flags: --allow-natives-syntax
// Slices of arrays, and the order of a string and one character, in optimized code.
function optimized(f, ...args) {
  %PrepareFunctionForOptimization(f);
  f(...args);
  f(...args);
  %OptimizeFunctionOnNextCall(f);
  f(...args);
  return f;
}

const slice = optimized((array, start, end) => array.slice(start, end), [1, 2, 3], 1, 2);
const list = [1, 2.5, "c", 4];
assertEquals([2.5, "c"], slice(list, 1, -1));
assertEquals([list, [], [], list, ["c", 4]], [slice(list), slice(list, 3, 1), slice(list, 9), slice(list, -9, 9), slice(list, 2.5)]);
assertFalse(slice(list) === slice(list));
const holey = [1, 2, 3];
delete holey[1];
assertEquals(["0", "2"], Object.keys(slice(holey)));
assertEquals([[1, undefined, 0], ["0", "1", "2"]], [holey.with(2, 0), Object.keys(holey.with(0, 0))]);
class List extends Array {}
assertTrue(slice(List.of(1, 2), 1) instanceof List);
Object.defineProperty(Array, Symbol.species, { value: List });
assertTrue(slice(list, 1) instanceof List);

const orders = optimized((text) => [text < "m", text <= "m", text > "m", text >= "m", "\u0100" < text].join(), "a");
assertEquals("true,true,false,false,false", orders(""));
assertEquals("true,true,false,false,false", orders("l"));
assertEquals("false,true,false,true,false", orders("m"));
assertEquals("false,false,true,true,false", orders("ma"));
assertEquals("false,false,true,true,true", orders("\uffff"));
assertEquals("false,false,true,true,true", orders("\u0100\0"));
