// Compares two versions of a file, by lines and by words.
import { createPatch, diffWords } from "diff";
import { packageFile } from "../data/index.mjs";

const before = packageFile("acorn/dist/acorn.js").slice(0, 120000);
const after = before.replaceAll("this.next()", "this.advance()").replaceAll("return node", "return done(node)");
measure(() => [
  createPatch("acorn.js", before, after),
  diffWords(before.slice(0, 60000), after.slice(0, 60000)).length,
]);
