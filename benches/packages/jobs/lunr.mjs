// Stems and indexes the lines of a file, and searches them.
import lunr from "lunr";
import { packageFile } from "../data/index.mjs";

const lines = packageFile("acorn/dist/acorn.js").split("\n").slice(0, 2500);
measure(() => {
  const index = lunr((builder) => {
    builder.field("text");
    lines.forEach((text, id) => builder.add({ id, text }));
  });
  return ["token", "pars*", "option~1"].map((query) => index.search(query).length);
});
