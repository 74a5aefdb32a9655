// Blob, File, and random values.

const source = new Uint8Array([0xc3, 0xa9, 33]);
const blob = new Blob(['caf', source.subarray(0, 2), new Blob([' ']), 1, source.buffer], { type: 'Text/Plain' });
source.fill(0);
assertEquals([10, 'text/plain', ''], [blob.size, blob.type, new Blob([], { type: 'é' }).type]);
assertThrows(() => new Blob('text'), TypeError);
const file = new File([blob], 'a.txt', { lastModified: 5 });
assertEquals([true, 'a.txt', 5, 10], [file instanceof Blob, file.name, file.lastModified, file.size]);
assertPromiseResult((async () => {
  assertEquals('café 1é!', await structuredClone(blob).text());
  assertEquals([0xa9, 32], [...await blob.slice(3, -3).slice(1, 3).bytes()]);
  assertEquals(0, (await blob.slice(5, 2).arrayBuffer()).byteLength);
})());

const words = new Uint32Array(10);
const middle = words.subarray(1, 9);
assertSame(middle, crypto.getRandomValues(middle));
assertEquals([0, 0, true], [words[0], words[9], new Set(middle).size > 4]);
assertThrows(() => crypto.getRandomValues(new Float64Array(1)), DOMException);
assertThrows(() => crypto.getRandomValues(new Uint8Array(65537)), DOMException);
assertMatches(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/, crypto.randomUUID());
assertNotEquals(crypto.randomUUID(), crypto.randomUUID());
