const hidden = new Set();
const proxy = new Proxy({ a: 1, b: 2, c: 3 }, {
  getOwnPropertyDescriptor: (target, key) => ({ value: target[key], configurable: true, enumerable: !hidden.has(key) }),
});
const seen = [];
for (const key in Object.create(proxy)) {
  seen.push(key);
  hidden.add("b");
}
assertEquals(["a", "c"], seen);
