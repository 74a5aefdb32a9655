// Renders documentation to HTML.
import { marked } from "marked";
import { packageFile } from "../data/index.mjs";

const source = ["acorn/CHANGELOG.md", "zod/README.md", "immutable/README.md", "mustache/README.md"]
  .map((path) => packageFile(path))
  .join("\n");
measure(() => marked.parse(source));
