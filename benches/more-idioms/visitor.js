// A tree walked by a table of methods.
function run(n) {
  let s = 0;
  const build = (d) =>
    d
      ? { type: d & 1 ? "Add" : "Mul", left: build(d - 1), right: { type: "Neg", operand: build(d - 1) } }
      : { type: "Num", value: 2 };
  const visitor = {
    visit(node) {
      return this["visit" + node.type](node);
    },
    visitAdd(e) {
      return this.visit(e.left) + this.visit(e.right);
    },
    visitMul(e) {
      return (this.visit(e.left) * this.visit(e.right)) % 97;
    },
    visitNeg(e) {
      return 1 - this.visit(e.operand);
    },
    visitNum: (e) => e.value,
  };
  const tree = build(5);
  for (let i = 0; i < n; i++) {
    s += visitor.visit(tree) + 200;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(35000));
