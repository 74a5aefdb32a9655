// Minifies a library.
import { minify } from "terser";
import { packageFile } from "../data/index.mjs";

const source = packageFile("mustache/mustache.js");
measure(async () => (await minify(source)).code);
