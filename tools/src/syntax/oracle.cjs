// Judges programs with node and acorn. For each line of input, a list of cases, it writes a line of verdicts.
"use strict";

const { createInterface } = require("node:readline");
const vm = require("node:vm");
const acorn = require("../../lint/node_modules/acorn");
const { printProgram } = require("./print.cjs");

/**
 * A program, with what minijs made of it: its error, or else its tree.
 * @typedef {{ text: string, isModule: boolean, error: string | null, tree: string }} Case
 */

/**
 * @param {() => unknown} parse
 * @returns {string | null} the message, if it throws
 */
function errorOf(parse) {
  try {
    parse();
    return null;
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}

const nodeKnowsUsing = errorOf(() => new vm.Script("{ using a = b; }")) === null;

/**
 * @param {string} ours
 * @param {string} theirs
 */
function describeDifference(ours, theirs) {
  let index = 0;
  while (ours[index] === theirs[index]) index++;
  const from = Math.max(0, index - 60);
  return `minijs: ${ours.slice(from, index + 100)}\nacorn:  ${theirs.slice(from, index + 100)}`;
}

/**
 * @param {Case} given
 * @returns {[outcome: string, detail: string]}
 */
function judge({ text, isModule, error, tree }) {
  const nodeError = errorOf(() => (isModule ? new vm.SourceTextModule(text) : new vm.Script(text)));
  if (error !== null && nodeError !== null) {
    return error === nodeError ? ["invalid", ""] : ["invalid, in other words", `${nodeError} | ${error}`];
  }
  let acornTree = "";
  const acornError = errorOf(() => {
    acornTree = printProgram(acorn.parse(text, { ecmaVersion: "latest", sourceType: isModule ? "module" : "script" }));
  });
  const verdicts = `minijs: ${error ?? "valid"}; node: ${nodeError ?? "valid"}`;
  if ((error === null) !== (nodeError === null)) {
    if ((error === null) === (acornError === null)) return ["node alone differs", verdicts];
    // Sloppy code may assign to a call. acorn never allows that, and V8 blames any pattern that comes later in the list.
    if (error === null && acornError?.startsWith("Assigning to rvalue") && nodeError === "Invalid destructuring assignment target") {
      return ["a call as a target before a pattern", verdicts];
    }
    // The specification bans the name only in lexical declarations, and a catch parameter is none.
    if (error === null && nodeError === "let is disallowed as a lexically bound name" && /catch\s*\(\s*[[{]/.test(text)) {
      return ["`let` in the pattern of a catch", verdicts];
    }
    // The lookahead that keeps `for (using of` from being a declaration does not match a word with an escape.
    if (error === null && /using\s+(o\\u0066|\\u006ff)/.test(text)) return ["an escaped `of` after `using`", verdicts];
    return !nodeKnowsUsing && text.includes("using") ? ["too new for this node", ""] : ["FAILED", verdicts];
  }
  if (acornError !== null) return ["valid, but not to acorn", acornError.replace(/ \(.*/, "")];
  return tree === acornTree ? ["valid", ""] : ["FAILED", describeDifference(tree, acornTree)];
}

createInterface({ input: process.stdin }).on("line", (line) => {
  /** @type {Case[]} */
  const cases = JSON.parse(line);
  process.stdout.write(`${JSON.stringify(cases.map(judge))}\n`);
});
