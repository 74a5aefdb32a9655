// Counts the pairs and triples of a text's words.
function run(n) {
  let s = 0;
  const words = "the cat sat on the mat and the dog sat on the cat".split(" ");
  for (let i = 0; i < n; i++) {
    const counts = {};
    for (const size of [2, 3])
      for (let at = 0; at + size <= words.length; at++) {
        const gram = words.slice(at, at + size).join(" ");
        counts[gram] = (counts[gram] | 0) + 1;
      }
    s += Math.max(...Object.values(counts));
  }
  return s;
}
console.log(run(40000));
