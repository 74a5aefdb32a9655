// Parses JavaScript as CodeMirror does, with an LR table.
import { parser } from "@lezer/javascript";
import { packageFile } from "../data/index.mjs";

const source = packageFile("mustache/mustache.js") + packageFile("big.js/big.js");
measure(() => {
  const counts = {};
  parser.parse(source).iterate({ enter: ({ name }) => void (counts[name] = (counts[name] ?? 0) + 1) });
  return counts;
});
