// The messages of failed assertions, in node's words.

const { edits } = require("internal/util/diff");
const { inspect } = require("internal/util/inspect");

const HEADINGS = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
};

/** Two values that are this short together go on one line. */
const SHORT = 12;
/** How many unchanged lines a diff shows in a row. */
const CONTEXT = 5;
const MOST_LINES = 50;

/** One property to a line, so that lines can be compared. @param {unknown} value */
function show(value) {
  const unlimited = { depth: 1000, maxArrayLength: Infinity };
  return inspect(value, { ...unlimited, compact: false, customInspect: false, sorted: true, getters: true });
}

/** @param {unknown} value */
const isObject = (value) => Object(value) === value;

/** @param {string} text @param {number} length */
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 3)}...` : text);

/** @param {string[]} lines */
const firstLines = (lines) => (lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "..."] : lines).join("\n");

/** @param {string[]} actual @param {string[]} expected @param {boolean} ignoresCommas */
function lineDiff(actual, expected, ignoresCommas) {
  /** A line gains a comma when another follows it. @param {string} left @param {string} right */
  const same = (left, right) => left === right || (ignoresCommas && (`${left},` === right || left === `${right},`));
  const lines = [];
  let unchanged = [];
  let hasSkipped = false;
  let position = 0;
  for (const [side, line] of edits(actual, expected, same)) {
    const counterpart = side <= 0 ? expected[position++] : "";
    if (side === 0) {
      unchanged.push(`  ${counterpart.length > line.length ? counterpart : line}`);
      continue;
    }
    if (unchanged.length > CONTEXT + 2) {
      unchanged.splice(CONTEXT, unchanged.length - CONTEXT - 1, "...");
      hasSkipped = true;
    }
    lines.push(...unchanged, `${side > 0 ? "+" : "-"} ${line}`);
    unchanged = [];
  }
  lines.push(...unchanged.slice(0, CONTEXT));
  return `+ actual - expected${hasSkipped ? "\n... Skipped lines" : ""}\n\n${lines.join("\n")}`;
}

/** @param {any} actual @param {any} expected @param {string} left @param {string} right */
function oneLineDiff(actual, expected, left, right) {
  const quotes = 2 * (Number(typeof actual === "string") + Number(typeof expected === "string"));
  if (left.length + right.length - quotes <= SHORT && !(actual === 0 && expected === 0))
    return `\n${left} !== ${right}`;
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  const marksPlace = shared > 2 && left.length + right.length <= 80;
  return `+ actual - expected\n\n+ ${left}\n- ${right}${marksPlace ? `\n${" ".repeat(shared + 2)}^` : ""}`;
}

/** @param {unknown} actual @param {unknown} expected @param {string} operator */
function describeDifference(actual, expected, operator) {
  const left = show(actual);
  const right = show(expected);
  const areReferences = operator === "strictEqual" && isObject(actual) && isObject(expected);
  const heading = areReferences ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator];
  const areObjects = [actual, expected].every((value) => typeof value === "object" && value !== null);
  if (!areObjects && !left.includes("\n") && !right.includes("\n"))
    return `${heading}\n${oneLineDiff(actual, expected, left, right)}\n`;
  if (left === right)
    return `Values have same structure but are not reference-equal:\n\n${firstLines(left.split("\n"))}\n`;
  return `${heading}\n${lineDiff(left.split("\n"), right.split("\n"), isObject(actual))}\n`;
}

/** @param {unknown} actual @param {string} operator */
function describeSameness(actual, operator) {
  const isReference = operator === "notStrictEqual" && isObject(actual);
  const heading = isReference ? 'Expected "actual" not to be reference-equal to "expected":' : HEADINGS[operator];
  const shown = show(actual);
  if (shown.includes("\n")) return `${heading}\n\n${firstLines(shown.split("\n"))}\n`;
  return `${heading}${shown.length > 5 ? "\n\n" : " "}${shown}`;
}

/** @param {unknown} actual @param {unknown} expected @param {string | undefined} operator */
function describeFailure(actual, expected, operator) {
  if (Object.hasOwn(HEADINGS, operator)) {
    return operator.startsWith("not")
      ? describeSameness(actual, operator)
      : describeDifference(actual, expected, operator);
  }
  const left = shorten(show(actual), 512);
  const right = shorten(show(expected), 512);
  if (operator === "deepEqual")
    return `Expected values to be loosely deep-equal:\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
  if (operator !== "notDeepEqual") return `${left} ${operator} ${right}`;
  if (left === right) return `Expected "actual" not to be loosely deep-equal to:\n\n${left}`;
  return `Expected values not to be loosely deep-equal:\n\n${left}\n\nshould not loosely deep-equal\n\n${right}`;
}

/** The text of a call that starts `source`, up to its closing parenthesis. @param {string} source */
function leadingCall(source) {
  let depth = 0;
  for (const match of source.matchAll(/(["'`])(?:\\[^]|(?!\1)[^\\])*\1|[()]/g)) {
    if (match[0] === "(") depth++;
    if (match[0] === ")" && --depth === 0) return source.slice(0, match.index + 1);
  }
  return undefined;
}

/** Quotes the call of `callee` that is running, if its file can be read. @param {Function} callee */
function describeFalsyCall(callee) {
  try {
    const [site] = require("internal/call_sites")(callee, 1);
    const file = site.getFileName();
    const lines = require("fs")
      .readFileSync(file.startsWith("file:") ? new URL(file) : file, "utf8")
      .split(/\r?\n/);
    const line = lines[site.getLineNumber() - 1];
    // The position is that of the method's name.
    const start = line.slice(0, site.getColumnNumber() - 1).search(/[\w$.]*$/);
    const call = leadingCall(
      [line.slice(start), ...lines.slice(site.getLineNumber(), site.getLineNumber() + MOST_LINES)].join("\n"),
    );
    return (
      call && `The expression evaluated to a falsy value:\n\n  ${call.replaceAll(`\n${" ".repeat(start)}`, "\n  ")}\n`
    );
  } catch {
    return undefined;
  }
}

module.exports = { describeFailure, describeFalsyCall };
