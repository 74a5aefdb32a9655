// structuredClone copies graphs of built-in data, and refuses what cannot be copied.

const shared = { n: 1 };
const graph = { twice: [shared, , shared], map: new Map([[shared, new Set([shared])]]) };
graph.self = graph;
const copy = structuredClone(graph);
assertSame(copy, copy.self);
assertSame(copy.twice[0], copy.twice[2]);
assertFalse(copy.twice[0] === shared);
assertFalse(1 in copy.twice);
assertTrue(copy.map.get(copy.twice[0]).has(copy.twice[0]));

const [date, regexp, boxed, error] = structuredClone([new Date(5), /a/gi, Object(1n), new RangeError('r', { cause: shared })]);
assertEquals([5, '/a/gi', 1n], [date.getTime(), String(regexp), boxed.valueOf()]);
assertTrue(error instanceof RangeError);
assertEquals(['r', 1], [error.message, error.cause.n]);

const buffer = new Uint8Array([1, 2, 3, 4]).buffer;
const [words, view] = structuredClone([new Uint16Array(buffer, 2), new DataView(buffer, 1)], { transfer: [buffer] });
assertTrue(buffer.detached);
assertSame(words.buffer, view.buffer);
assertEquals([2, 2], [words.byteOffset, view.getUint8(0)]);

for (const value of [() => {}, Symbol(), new WeakMap(), new Proxy({}, {}), buffer]) {
  let name;
  try { structuredClone({ value }); } catch (thrown) { name = thrown.name; }
  assertEquals('DataCloneError', name);
}

// A buffer is transferred as a getter has left it, and not at all if the clone fails.
const growing = new ArrayBuffer(1, { maxByteLength: 4 });
assertThrows(() => structuredClone([growing, Symbol()], { transfer: [growing] }));
const grown = structuredClone({ growing, get late() { return growing.resize(3); } }, { transfer: [growing] });
assertEquals([3, true], [grown.growing.byteLength, growing.detached]);
