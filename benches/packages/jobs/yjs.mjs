// Two people edit one text, and exchange their changes.
import * as Y from "yjs";
import { seeded, words } from "../data/index.mjs";

measure(() => {
  const next = seeded(3);
  const documents = [1, 2].map((clientID) => Object.assign(new Y.Doc({ guid: "text" }), { clientID }));
  for (let edit = 0; edit < 3000; edit++) {
    const [mine, theirs] = edit % 2 ? documents : documents.toReversed();
    const text = mine.getText();
    if (edit % 5 === 4 && text.length > 9) text.delete(next(text.length - 5), 4);
    else text.insert(next(text.length + 1), words(next, 1));
    if (edit % 75 === 0) Y.applyUpdate(theirs, Y.encodeStateAsUpdate(mine, Y.encodeStateVector(theirs)));
  }
  return documents.map((document) => document.getText().toString());
});
