// Measures and cuts text beyond the basic plane.
function run(n) {
  let s = 0;
  const text = "héllo 👋 wörld 🌍 and 日本語 ".repeat(3);
  for (let i = 0; i < n; i++) {
    const points = Array.from(text);
    s +=
      points.slice(0, 20).join("").length +
      points.filter((point) => point.codePointAt(0) > 0x2e80).length +
      text.replace(/\p{Emoji_Presentation}/gu, "").length;
  }
  return s;
}
console.log(run(60000));
