// Words the errors about bad arguments as node does, since programs and their tests match on the text.

const { inspect } = require("internal/util/inspect");

const TYPE_NAMES = ["string", "function", "number", "object", "Function", "Object", "boolean", "bigint", "symbol"];

/** "a", "a or b", "a, b, or c". @param {string[]} words @param {string} conjunction */
function list(words, conjunction) {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(", ")}, ${conjunction} ${words.at(-1)}`;
}

/** What was given, in a few words. @param {any} value */
function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
  }
  const brief = typeof value === "string" && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${inspect(brief)})`;
}

/** @param {string} name */
const role = (name) => (name.includes(".") ? "property" : "argument");

/** @param {string} name @param {string | string[]} expected @param {unknown} actual */
function invalidType(name, expected, actual) {
  const choices = [expected].flat();
  let types = choices.filter((choice) => TYPE_NAMES.includes(choice)).map((type) => type.toLowerCase());
  const classes = choices.filter((choice) => !TYPE_NAMES.includes(choice) && /^[A-Z][A-Za-z0-9]*$/.test(choice));
  const others = choices.filter((choice) => !TYPE_NAMES.includes(choice) && !classes.includes(choice));
  if (classes.length > 0 && types.includes("object")) {
    types = types.filter((type) => type !== "object");
    classes.push("Object");
  }
  const phrases = [];
  if (types.length > 0) phrases.push(`${types.length > 1 ? "one " : ""}of type ${list(types, "or")}`);
  if (classes.length > 0) phrases.push(`an instance of ${list(classes, "or")}`);
  if (others.length > 1) phrases.push(`one of ${list(others, "or")}`);
  if (others.length === 1) phrases.push(others[0] === others[0].toLowerCase() ? others[0] : `an ${others[0]}`);
  const subject = name.endsWith(" argument") ? name : `"${name}" ${role(name)}`;
  return `The ${subject} must be ${phrases.join(" or ")}. Received ${describe(actual)}`;
}

/** @param {string} name @param {unknown} value @param {string} [reason] */
function invalidValue(name, value, reason = "is invalid") {
  const shown = inspect(value);
  return `The ${role(name)} '${name}' ${reason}. Received ${shown.length > 128 ? `${shown.slice(0, 128)}...` : shown}`;
}

/** @param {string} expected @param {string} name @param {unknown} value */
function invalidReturn(expected, name, value) {
  return `Expected ${expected} to be returned from the "${name}" function but got ${describe(value)}.`;
}

/** @param {(string | string[])[]} names An array holds alternatives. */
function missingArguments(...names) {
  const quoted = names.map((name) => `"${[name].flat().join('" or "')}"`);
  return `The ${list(quoted, "and")} argument${names.length > 1 ? "s" : ""} must be specified`;
}

/** @param {string} name @param {string} range @param {any} value */
function outOfRange(name, range, value) {
  const isLong = (Number.isInteger(value) || typeof value === "bigint") && Math.abs(Number(value)) > 2 ** 32;
  const shown = isLong ? inspect(value).replace(/\B(?=(\d{3})+n?$)/g, "_") : inspect(value);
  return `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
}

module.exports = { invalidType, invalidValue, invalidReturn, missingArguments, outOfRange };
