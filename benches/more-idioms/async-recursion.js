// Walks a tree with a nested await at each node.
async function run(n) {
  let s = 0;
  const make = (depth) => ({ size: depth, children: depth ? [make(depth - 1), make(depth - 1), make(depth - 1)] : [] });
  const root = make(5);
  const total = async ({ size, children }) => {
    try {
      for (const child of children) size += await total(child);
      return size;
    } finally {
      s++;
    }
  };
  for (let i = 0; i < n; i++) {
    const size = await total(root);
    s += size;
  }
  return s;
}
run(3000).then(console.log);
