// Encodes runs with a back reference, and decodes them.
function run(n) {
  let s = 0;
  const text = "aaabccddddde".repeat(20);
  for (let i = 0; i < n; i++) {
    const packed = text.replace(/(.)\1+/g, (run, letter) => run.length + letter);
    s += packed.replace(/(\d+)(\D)/g, (_, count, letter) => letter.repeat(count)).length;
  }
  return s;
}
console.log(run(8000));
