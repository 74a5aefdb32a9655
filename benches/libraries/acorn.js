// Parses three real bundles, one of them minified, several times. Prints a census of each tree and one tree in full.
function countNodes(value, counts) {
  if (typeof value !== "object" || value === null) return counts;
  if (typeof value.type === "string") counts[value.type] = (counts[value.type] ?? 0) + 1;
  for (const key in value) countNodes(value[key], counts);
  return counts;
}

let tree;
for (const path of ["lodash/lodash.js", "acorn/dist/acorn.js", "marked/lib/marked.umd.js"]) {
  const source = read(path);
  for (let round = 0; round < 10; round++) tree = acorn.parse(source, { ecmaVersion: "latest", locations: true });
  console.log(path, JSON.stringify(countNodes(tree, {})));
}
console.log(JSON.stringify(tree));
