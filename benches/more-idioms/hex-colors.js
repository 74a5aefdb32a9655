// Parses and prints colours.
function run(n) {
  let s = 0;
  const colors = ["#1a2b3c", "#ffeedd", "#00ff7f"];
  for (let i = 0; i < n; i++) {
    const [r, g, b] = colors[i % 3]
      .slice(1)
      .match(/../g)
      .map((pair) => parseInt(pair, 16));
    s += `rgb(${r}, ${g}, ${b})`.length + ((1 << 24) | (r << 16) | (b << 8) | g).toString(16).slice(1).length;
  }
  return s;
}
console.log(run(400000));
