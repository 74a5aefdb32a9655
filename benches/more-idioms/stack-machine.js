// Brackets matched with a stack.
function run(n) {
  let s = 0;
  const pairs = { ")": "(", "]": "[", "}": "{" };
  const text = "({[a+b]*[c-(d/e)]}+{f})";
  for (let i = 0; i < n; i++) {
    const stack = [];
    for (const c of text) {
      if ("([{".includes(c)) stack.push(c);
      else if (c in pairs && stack.pop() === pairs[c]) s++;
    }
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(210000));
