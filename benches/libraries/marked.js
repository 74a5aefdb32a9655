// Renders the packages' own documentation to HTML, many times over.
const paths = ["acorn/README.md", "acorn/CHANGELOG.md", "marked/README.md", "typescript/README.md", "lodash/README.md"];
for (const path of paths) {
  const markdown = read(path);
  let html;
  for (let round = 0; round < 40; round++) html = marked.parse(markdown);
  console.log(html);
}
