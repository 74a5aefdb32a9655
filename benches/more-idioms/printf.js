// Formats with a callback over a format string.
function run(n) {
  let s = 0;
  const format = (text, ...values) =>
    text.replace(/%(-?\d*)([sdf])/g, (_, width, kind) => {
      const value = values.shift();
      const shown = kind === "f" ? value.toFixed(2) : String(value);
      return width < 0 ? shown.padEnd(-width) : shown.padStart(+width);
    });
  for (let i = 0; i < n; i++) {
    s += format("%-8s|%5d|%f", "item", i, i / 7).length;
  }
  return s;
}
console.log(run(200000));
