// C, in many short calls.
import { init, parse } from "es-module-lexer";
import { lines, program, show } from "../inputs.mjs";

await (typeof init === "function" ? init() : init);
const source = lines(40, (n) => `import { a${n} } from "./m${n}.js"; export const b${n} = a${n};`) + program();
let result;
for (let round = 0; round < 1000; round++) result = parse(source);
show(JSON.stringify(result));
