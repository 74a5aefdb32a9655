// Parses a style sheet, edits its declarations and prints it.
import parse from "postcss/lib/parse";
import { packageFile } from "../data/index.mjs";

const css = packageFile("bootstrap/dist/css/bootstrap.css").replace(/\/\*# source.*/, "");
measure(() => {
  const root = parse(css);
  root.walkDecls(/^margin/, (declaration) => declaration.cloneBefore({ prop: `-x-${declaration.prop}` }));
  root.walkComments((comment) => comment.remove());
  return root.toString();
});
