// Text broken into lines.
function run(n) {
  let s = 0;
  const text = "the quick brown fox jumps over the lazy dog and runs far away into the woods";
  for (let i = 0; i < n; i++) {
    const lines = [];
    let line = "";
    for (const w of text.split(/\s+/)) {
      if (line.length + w.length > 20) {
        lines.push(line.trimEnd().padEnd(20, "."));
        line = "";
      }
      line += w + " ";
    }
    s += lines.join("\n").length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(87000));
