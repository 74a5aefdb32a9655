// Turns a module into CommonJS.
import { transform } from "sucrase";
import { packageFile } from "../data/index.mjs";

const source = packageFile("acorn/dist/acorn.mjs");
measure(() => transform(source, { transforms: ["typescript", "imports"] }).code);
