// Flags: --expose-gc
/* global property -- made on globalThis */
// A new value survives when its only reference is in something that a collection has made old.

class Holder {
  #secret;
  set(value) { this.#secret = value; }
  get() { return this.#secret; }
}
function* keeper() {
  for (let kept; ; ) kept = (yield kept) ?? kept;
}

let captured;
const object = { field: null };
const array = [null];
const holder = new Holder();
const generator = keeper();
const map = new Map();
generator.next();
gc();

for (let round = 0; round < 3; round++) {
  captured = { round };
  globalThis.property = { round };
  object.field = { round };
  object["added" + round] = { round };
  array[0] = { round };
  array.push({ round });
  holder.set({ round });
  generator.next({ round });
  map.set(0, { round });
  // Enough garbage for a young collection, in few allocations.
  for (let i = 0; i < 40; i++) new Array(10000).fill(0);
  const kept = [captured, globalThis.property, object.field, object["added" + round], array[0], array.at(-1)];
  for (const value of [...kept, holder.get(), generator.next().value, map.get(0)]) assertEquals({ round }, value);
}
