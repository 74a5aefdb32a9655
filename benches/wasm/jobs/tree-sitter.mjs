// C, with a grammar that is linked at run time.
import { Language, Parser } from "web-tree-sitter";
import { installed, program, show } from "../inputs.mjs";

await Parser.init();
const parser = new Parser();
parser.setLanguage(await Language.load(installed("tree-sitter-javascript/tree-sitter-javascript.wasm")));
show(parser.parse(program().repeat(15)).rootNode.toString());
