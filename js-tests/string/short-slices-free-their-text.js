// Flags: --max-heap-size=16
// A short part of a long text does not keep all of it in memory, however the part was taken.

const cuts = [(text) => text.slice(0, 500), (text) => text.split("\t")[0], (text) => /^[^\t]+/.exec(text)[0]];
const kept = [];
for (let i = 0; i < 90; i++) {
  const text = `the cell of row ${i}\t`.padEnd(1 << 20, i % 2 ? "x" : "é");
  kept.push(cuts[i % 3](text));
}
kept.forEach((part, i) => assertTrue(part.startsWith(`the cell of row ${i}`)));
