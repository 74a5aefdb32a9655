// A scanner that compares and appends characters.
function run(n) {
  let s = 0;
  const text = "let total = price * 12 + (tax_rate / 100);";
  for (let i = 0; i < n; i++) {
    let word = "";
    for (let k = 0; k < text.length; k++) {
      const c = text[k];
      if ((c >= "a" && c <= "z") || (c >= "0" && c <= "9") || c === "_") word += c;
      else if ("+-*/()=;".includes(c)) s++;
      else if (word) {
        s += word.length;
        word = "";
      }
    }
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(180000));
