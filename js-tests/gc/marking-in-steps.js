// Flags: --gc-interval=300 --verify-heap
// An old value survives when it moves, while marking is under way, between places of every kind.

class Holder {
  #secret;
  swap(value) { const old = this.#secret; this.#secret = value; return old; }
}
function* keeper() {
  for (let kept, older; ; ) [older, kept] = [kept, yield older];
}

/** Each place takes a value and gives the one that it had. */
const places = [
  () => { let kept; return (value) => { const old = kept; kept = value; return old; }; },
  () => { const holder = new Holder(); return (value) => holder.swap(value); },
  () => { const queue = [undefined]; return (value) => (queue.push(value), queue.shift()); },
  () => { const sparse = []; return (value) => { const old = sparse[1e6]; sparse[1e6] = value; return old; }; },
  () => { const map = new Map(); return (value) => { const old = map.get(0); map.set(0, value); return old; }; },
  () => { const set = new Set(); return (value) => { const [old] = set; set.delete(old); set.add(value); return old; }; },
  () => {
    const map = new WeakMap(), key = {};
    return (value) => { const old = map.get(key); map.set(key, value); return old; };
  },
  () => {
    const object = {};
    let count = 0;
    return (value) => { const old = object["p" + count]; delete object["p" + count]; object["p" + ++count] = value; return old; };
  },
  () => { const generator = keeper(); generator.next(); return (value) => generator.next(value).value; },
];

const ring = Array.from({ length: 90 }, (_, index) => places[index % places.length]());
ring.forEach((swap, id) => swap({ id, text: "value " + id, bytes: new Uint8Array(new ArrayBuffer(8)).fill(id) }));
let held = { id: 90, text: "value 90", bytes: new Uint8Array(8).fill(90) };
const seen = new Set();
for (let turn = 0; turn < 6000; turn++) {
  held = ring[(turn * 37) % ring.length](held);
  if (held.text !== "value " + held.id || held.bytes[7] !== held.id) assertUnreachable(`turn ${turn}`);
  seen.add(held.id);
}
assertEquals(91, seen.size);
