// Inserts into the middle of a long text, and reads near there.
function run(n) {
  let s = 0;
  let text = "line of text\n".repeat(2000);
  for (let i = 0; i < n; i++) {
    const at = (i * 613) % text.length;
    text = text.slice(0, at) + "x" + text.slice(at + 1);
    s += text.lastIndexOf("\n", at) & 7;
  }
  return s;
}
console.log(run(30000));
