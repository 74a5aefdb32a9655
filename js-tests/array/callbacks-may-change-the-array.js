// User code that runs in the middle of a method may shrink, grow, freeze or retype the array.
function visited(name, change) {
  const array = [1, 2, 3, 4];
  const seen = [];
  array[name]((value, index) => {
    seen.push(value);
    if (index === 0) change(array);
    return name === "every";
  });
  return seen;
}

for (const name of ["forEach", "map", "filter", "some", "every", "flatMap"]) {
  assertEquals([1, 2], visited(name, (array) => (array.length = 2)), name);
  assertEquals([1, 2, 3, 4], visited(name, (array) => array.push(5, 6, 7, 8, 9, 10)), name);
  assertEquals([1, "b", 4], visited(name, (array) => ((array[1] = "b"), delete array[2])), name);
  assertEquals([1, 3, 4], visited(name, (array) => Object.freeze((array.shift(), array))), name);
}
assertEquals([1, 2, undefined, undefined], visited("find", (array) => (array.length = 2)));

function afterShrinking(use) {
  const array = [1, 2, 3, 4];
  return use(array, { valueOf: () => ((array.length = 1), 0) });
}
assertEquals([1, , , ,], afterShrinking((array, zero) => array.slice(zero)));
assertEquals([7, 7, 7, 7], afterShrinking((array, zero) => array.fill(7, zero)));
assertEquals(-1, afterShrinking((array, zero) => array.indexOf(3, zero)));
assertEquals(true, afterShrinking((array, zero) => array.includes(undefined, zero)));
assertEquals([1, ,], afterShrinking((array, zero) => array.splice(zero, 2)));
assertEquals([9, undefined, undefined, undefined], afterShrinking((array, zero) => array.with(zero, 9)));

const emptied = [1, { toString: () => ((emptied.length = 0), "x") }, 3];
assertEquals("1,x,", emptied.join());
