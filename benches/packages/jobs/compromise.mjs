// Tags English prose, and picks out its verbs and nouns.
import nlp from "compromise";
import { packageFile } from "../data/index.mjs";

const text = packageFile("semver/README.md").slice(3000, 5000);
measure(() => {
  const prose = nlp(text);
  return [prose.verbs().toPastTense().out("array"), prose.nouns().out("array"), prose.match("#Adjective #Noun").text()];
});
