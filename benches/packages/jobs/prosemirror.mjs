// Types in, splits and marks up a rich-text document.
import { schema } from "prosemirror-schema-basic";
import { Transform } from "prosemirror-transform";
import { seeded, words } from "../data/index.mjs";

measure(() => {
  const next = seeded(5);
  const paragraphs = Array.from({ length: 60 }, () => schema.node("paragraph", null, schema.text(words(next, 30))));
  const edits = new Transform(schema.node("doc", null, paragraphs));
  for (let edit = 0; edit < 1000; edit++) {
    const at = 1 + next(edits.doc.content.size - 40);
    if (!edits.doc.resolve(at).parent.isTextblock) continue;
    if (edit % 20 === 0) edits.split(at);
    else if (edit % 3 === 0) edits.addMark(at, at + 20, schema.mark(edit % 2 ? "em" : "strong"));
    else edits.insert(at, schema.text(words(next, 1)));
  }
  return edits.doc.toJSON();
});
