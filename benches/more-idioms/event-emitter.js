// Listeners in a Map of arrays, called with rest arguments.
function run(n) {
  let s = 0;
  class Emitter {
    #listeners = new Map();
    on(type, f) {
      (this.#listeners.get(type) ?? this.#listeners.set(type, []).get(type)).push(f);
    }
    emit(type, ...args) {
      for (const f of this.#listeners.get(type)?.slice() ?? []) f.apply(this, args);
    }
  }
  const emitter = new Emitter();
  const types = ["data", "end", "error"];
  for (const type of types) {
    emitter.on(type, (x) => (s += x));
    emitter.on(type, (x, y) => (s ^= y));
  }
  for (let i = 0; i < n; i++) {
    emitter.emit(types[i % 3], i & 7, 3);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1400000));
