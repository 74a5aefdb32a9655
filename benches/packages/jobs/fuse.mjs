// Searches sentences for misspelt words.
import Fuse from "fuse.js";
import { seeded, words } from "../data/index.mjs";

const next = seeded(3);
const notes = Array.from({ length: 500 }, () => ({ title: words(next, 3), body: words(next, 10) }));
const queries = Array.from({ length: 6 }, () => words(next, 2).replace("a", "e"));
measure(() => {
  const fuse = new Fuse(notes, { keys: ["title", "body"] });
  return queries.map((query) => fuse.search(query, { limit: 5 }).map((hit) => hit.refIndex));
});
