// `splice` and `concat` have ways of their own for short arrays.

for (const length of [0, 1, 5, 16, 17, 64, 65]) {
  for (const start of new Set([0, length >> 1, length])) {
    for (const count of [0, 1, 3]) {
      for (const items of [[], [0.5], ["a", "b", "c", "d"]]) {
        const array = Array.from({ length }, (_, index) => index);
        const like = { ...array, length };
        assertEquals(Array.prototype.splice.call(like, start, count, ...items), array.splice(start, count, ...items));
        assertEquals(Array.from(like), array);
        array.length += 2;
        assertFalse(array.length - 2 in array, "what was removed does not come back");
      }
    }
  }
}
assertEquals([], new Array());

const plain = { x: 1 };
// The cache learns only now and then that nothing has `Symbol.isConcatSpreadable`.
for (let i = 0; i < 1000; i++) assertEquals([1, 2, plain, "s", 3], [1].concat([2], plain, "s", [3]));
assertFalse(1 in [1, , 3].concat([4]));
assertEquals(41, Array(20).fill(0).concat(Array(21).fill(1)).length);
Object.assign(plain, { [Symbol.isConcatSpreadable]: true, length: 1, 0: "spread" });
assertEquals([1, "spread"], [1].concat(plain));
Array.prototype[Symbol.isConcatSpreadable] = false;
assertEquals([[1], [2]], [1].concat([2]));
delete Array.prototype[Symbol.isConcatSpreadable];
