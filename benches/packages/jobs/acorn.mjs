// Parses a library.
import { parse } from "acorn";
import { packageFile } from "../data/index.mjs";

const source = packageFile("lodash/lodash.js");
measure(() => parse(source, { ecmaVersion: 2022, locations: true }).body.map((node) => node.loc));
