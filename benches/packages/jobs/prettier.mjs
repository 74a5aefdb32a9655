// Formats a library.
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";
import { packageFile } from "../data/index.mjs";

const source = packageFile("mustache/mustache.js");
measure(() => format(source, { parser: "babel", plugins: [babel, estree] }));
