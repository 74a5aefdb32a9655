// Renders documentation to HTML.
import MarkdownIt from "markdown-it";
import { packageFile } from "../data/index.mjs";

const source = ["acorn/CHANGELOG.md", "zod/README.md", "immutable/README.md", "mustache/README.md"]
  .map((path) => packageFile(path))
  .join("\n");
measure(() => new MarkdownIt({ linkify: true }).render(source));
