// A trie of objects keyed by characters.
function run(n) {
  let s = 0;
  const words = Array.from({ length: 500 }, (_, k) =>
    (k * 7919 + 1e5).toString(26).replace(/\d/g, (d) => "qrstuvwxyz"[d]),
  );
  let root = {};
  for (let i = 0; i < n; i++) {
    if (i % 500 === 0) root = {};
    let node = root;
    for (const c of words[i % 500]) node = node[c] ??= {};
    s += node.end ? 0 : 1;
    node.end = true;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(300000));
