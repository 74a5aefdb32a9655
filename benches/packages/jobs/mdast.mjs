// Reads Markdown into a tree with micromark's state machines, and writes it again.
import { packageFile } from "../data/index.mjs";

// The build for browsers makes an element as it loads, to decode named characters. This text has none.
globalThis.document = { createElement: () => ({}) };
const modules = Promise.all([import("mdast-util-from-markdown"), import("mdast-util-to-markdown")]);
const text = packageFile("semver/README.md");
measure(async () => {
  const [{ fromMarkdown }, { toMarkdown }] = await modules;
  return toMarkdown(fromMarkdown(text));
});
