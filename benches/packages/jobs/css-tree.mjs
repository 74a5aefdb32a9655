// Parses a style sheet, walks it and prints it again.
import { generate, parse, walk } from "css-tree/dist/csstree.esm";
import { packageFile } from "../data/index.mjs";

const source = packageFile("bootstrap/dist/css/bootstrap.css");
measure(() => {
  const tree = parse(source);
  let declarations = 0;
  walk(tree, { visit: "Declaration", enter: () => void declarations++ });
  return [declarations, generate(tree)];
});
