// Lines that pass through three async generators.
async function run(n) {
  let s = 0;
  async function* chunks() {
    for (let k = 0; k < 50; k++) yield "one\ntwo\nthr";
  }
  async function* lines(source) {
    let rest = "";
    for await (const chunk of source) {
      const parts = (rest + chunk).split("\n");
      rest = parts.pop();
      yield* parts;
    }
  }
  async function* lengths(source) {
    for await (const line of source) yield line.length;
  }
  for (let i = 0; i < n; i++) {
    for await (const length of lengths(lines(chunks()))) s += length;
  }
  return s;
}
run(2000).then(console.log);
