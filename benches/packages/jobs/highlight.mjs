// Highlights source text.
import hljs from "highlight.js/lib/core";
import javascript from "highlight.js/lib/languages/javascript";
import { packageFile } from "../data/index.mjs";

hljs.registerLanguage("javascript", javascript);
const source = packageFile("acorn/dist/acorn.js").slice(0, 100000);
measure(() => hljs.highlight(source, { language: "javascript" }).value);
