// Atomics give the old value and wrap; with one agent, a wait ends by its timeout or by that agent's own notify.
const bytes = new Int8Array(new SharedArrayBuffer(4));
assertEquals(300, Atomics.store(bytes, 0, 300.7));
assertEquals(44, Atomics.add(bytes, 0, 100));
assertEquals(-112, Atomics.compareExchange(bytes, 0, 144, 3));
assertEquals(3, Atomics.xor(bytes, 0, 1));
assertEquals(2, Atomics.load(bytes, 0));

const wide = new BigUint64Array(1);
assertEquals(0n, Atomics.sub(wide, 0, 1n));
assertEquals(2n ** 64n - 1n, wide[0]);

const words = new Int32Array(new SharedArrayBuffer(8));
assertEquals("not-equal", Atomics.wait(words, 0, 1));
assertEquals("timed-out", Atomics.wait(words, 0, 0, 1));
assertEquals({ async: false, value: "timed-out" }, Atomics.waitAsync(words, 0, 0, 0));
const waiting = Atomics.waitAsync(words, 1, 0).value;
assertEquals([0, 1, 0], [0, 1, 1].map((index) => Atomics.notify(words, index)));
assertPromiseResult(waiting, (result) => assertEquals("ok", result));
assertThrows(() => Atomics.add(new Float64Array(1), 0, 1), TypeError);
