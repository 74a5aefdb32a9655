// for-in lists each enumerable string key once, and skips those that are deleted before their turn.

function keysOf(object, visit = () => {}) {
  const keys = [];
  for (const key in object) {
    keys.push(key);
    visit(key);
  }
  return keys;
}

assertEquals(["1", "2", "b", "a"], keysOf({ b: 0, 2: 0, a: 0, 1: 0, [Symbol()]: 0 }));
assertEquals(["0", "1"], keysOf("ab"));
assertEquals([[], [], []], [null, undefined, 5].map((value) => keysOf(value)));

const child = Object.create({ shared: 0, hidden: 0, inherited: 0 }, { hidden: { enumerable: false } });
child.shared = 1;
assertEquals(["shared", "inherited"], keysOf(child));

const shrinking = { a: 0, b: 0, c: 0 };
assertEquals(["a", "c"], keysOf(shrinking, () => delete shrinking.b));

const array = [1, 2, 3];
assertEquals(["0", "1"], keysOf(array, () => (array.length = 2)));

assertEquals(["a"], keysOf({ a: 0 }));
Object.prototype.late = 0;
assertEquals(["a", "late"], keysOf({ a: 0 }));
delete Object.prototype.late;
