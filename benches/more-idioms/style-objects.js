// Turns objects of styles into text.
function run(n) {
  let s = 0;
  const styles = [
    { marginTop: 4, color: "red" },
    { fontSize: 12, lineHeight: 1.5, zIndex: 3 },
    { backgroundColor: null, opacity: 0.5 },
  ];
  const unitless = new Set(["lineHeight", "zIndex", "opacity"]);
  for (let i = 0; i < n; i++) {
    s += Object.keys(styles[i % 3])
      .filter((name) => styles[i % 3][name] != null)
      .map(
        (name) =>
          `${name.replace(/[A-Z]/g, "-$&").toLowerCase()}:${styles[i % 3][name]}${unitless.has(name) ? "" : "px"}`,
      )
      .join(";").length;
  }
  return s;
}
console.log(run(200000));
