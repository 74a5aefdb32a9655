// Parses a page to a tree, and searches that.
import { DomUtils, parseDocument } from "htmlparser2";
import { seeded, words } from "../data/index.mjs";

const next = seeded(5);
const row = (_, id) =>
  `<tr id="r${id}" class="row"><td><a href="/p?id=${id}&amp;x=1">${words(next, 3)}</a><td>${words(next, 8)} &copy;`;
const page = `<!doctype html><table>${Array.from({ length: 3000 }, row).join("\n")}</table>`;
measure(() =>
  DomUtils.getElementsByTagName("a", parseDocument(page)).map((link) => link.attribs.href + DomUtils.textContent(link)),
);
