// Sorts the letters of words to group them.
function run(n) {
  let s = 0;
  const words = "listen silent enlist google gogole banana inlets tinsel orange onagre".split(" ");
  const groups = {};
  for (let i = 0; i < n; i++) {
    const key = [...words[i % 10]].sort().join("");
    (groups[key] ||= new Set()).add(i & 15);
    s += groups[key].size;
  }
  return s;
}
console.log(run(300000));
