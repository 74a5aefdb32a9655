// Compresses with a dictionary of growing strings.
function run(n) {
  let s = 0;
  const text = "to be or not to be, that is the question; ".repeat(100);
  for (let i = 0; i < n; i++) {
    const codes = new Map();
    let word = "";
    for (const letter of text) {
      const longer = word + letter;
      if (longer.length === 1 || codes.has(longer)) word = longer;
      else {
        codes.set(longer, codes.size);
        word = letter;
        s++;
      }
    }
  }
  return s;
}
console.log(run(400));
