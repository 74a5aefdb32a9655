// An iterator sees later additions and skips deletions, however often the table is rebuilt under it.
let seed = 9;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;

const map = new Map();
const model = []; // Every entry ever added; deleted ones are null.
const cursors = [];
for (let step = 0; step < 1500; step++) {
  const key = random(40);
  const at = model.findLastIndex((entry) => entry?.[0] === key);
  if (step % 400 === 399) {
    map.clear();
    model.fill(null);
  } else if (random(5) < 2 + ((step >> 7) & 1) * 2) {
    assertEquals(at >= 0, map.delete(key));
    if (at >= 0) model[at] = null;
  } else {
    map.set(key, step);
    model[at < 0 ? model.length : at] = [key, step];
  }

  const slot = random(30);
  const cursor = (cursors[slot] ??= { iterator: map.entries(), at: 0 });
  while (model[cursor.at] === null) cursor.at++;
  const { value, done } = cursor.iterator.next();
  assertEquals(model[cursor.at++], value);
  if (done) cursors[slot] = undefined;
}
assertEquals(model.filter(Boolean), [...map]);

const finished = map.keys();
Array.from(finished);
map.set("late", 1);
assertTrue(finished.next().done);
