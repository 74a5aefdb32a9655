// Parses a library and prints it again.
import { generate } from "@babel/generator";
import { parse } from "@babel/parser";
import { packageFile } from "../data/index.mjs";

const source = packageFile("acorn/dist/acorn.mjs");
measure(() => generate(parse(source, { sourceType: "module" })).code);
