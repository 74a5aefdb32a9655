// Getters that replace themselves on the first read.
function run(n) {
  let s = 0;
  class Token {
    constructor(text) {
      this.text = text;
    }
    get upper() {
      const value = this.text.toUpperCase();
      Object.defineProperty(this, "upper", { value });
      return value;
    }
  }
  for (let i = 0; i < n; i++) {
    const token = new Token("word");
    s += token.upper.length + token.upper.length;
  }
  return s;
}
console.log(run(600000));
