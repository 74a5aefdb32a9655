// Every walk along a chain of prototypes ends, even if proxies make the chain endless.

const loop = new Proxy({}, { getPrototypeOf: () => loop });
assertThrows(() => Object.prototype.__lookupGetter__.call(loop, 'x'), RangeError);

// This chain turns endless only once its keys have been listed.
let isListed = false;
const late = new Proxy({}, { getPrototypeOf: () => (isListed ? late : null) });
const object = { __proto__: late, a: 1, b: 2 };
assertThrows(() => {
  for (const key in object) isListed = delete object.b;
}, RangeError);

// A proxy with no traps can close a circle too.
const first = {};
Object.setPrototypeOf(first, new Proxy(first, {}));
for (const walk of [() => first.x, () => 'x' in first, () => { first.x = 1; }]) assertThrows(walk, RangeError);
