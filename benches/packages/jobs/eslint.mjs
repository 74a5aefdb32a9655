// Lints a library with the recommended rules.
import js from "@eslint/js";
import { Linter } from "eslint-linter-browserify";
import { packageFile } from "../data/index.mjs";

const source = packageFile("mustache/mustache.js");
measure(() => new Linter().verify(source, [js.configs.recommended]));
