// Matches paths against glob patterns: `*`, `?`, `**`, `[a-z]`, `{a,b}` and the groups `?(…)`, `*(…)`, `+(…)`,
// `@(…)` and `!(…)`. A wildcard does not match a leading dot.

const TOKEN = /([?*+@!])\(([^()]*)\)|\[([!^]?)(\]?[^\]]*)\]|[^]/gu;

/** The patterns that one with braces stands for. @param {string} pattern @returns {string[]} */
function expandBraces(pattern) {
  const group = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const before = pattern.slice(0, group.index);
  const after = pattern.slice(group.index + group[0].length);
  return group[1].split(",").flatMap((choice) => expandBraces(before + choice + after));
}

/** The source of a regular expression for a pattern without slashes. @param {string} pattern @returns {string} */
function translate(pattern) {
  return pattern.replace(TOKEN, (token, operator, choices, negation, members, offset) => {
    if (operator !== undefined) {
      const group = `(?:${choices.split("|").map(translate).join("|")})`;
      if (operator === "!") return `(?!${group}${translate(pattern.slice(offset + token.length))}$).*`;
      return operator === "@" ? group : group + operator;
    }
    if (members !== undefined) return `[${negation ? "^" : ""}${members.replace(/[\\\]]/g, "\\$&")}]`;
    if (token === "*") return ".*";
    return token === "?" ? "." : token.replace(/[$()+.[\\\]^{|}]/, "\\$&");
  });
}

/** Whether one name in a folder fits one segment of a pattern. @param {string} name @param {string} pattern */
function matchesSegment(name, pattern) {
  if (name === pattern) return true;
  if (name === "" || (name[0] === "." && pattern[0] !== ".")) return false;
  return new RegExp(`^${translate(pattern)}$`, "su").test(name);
}

/** @param {string[]} names @param {string[]} segments @returns {boolean} */
function matchesAll(names, segments) {
  if (segments.length === 0) return names.length === 0 || (names.length === 1 && names[0] === "");
  if (names.length === 0) return false;
  const rest = segments.slice(1);
  if (segments[0] !== "**") return matchesSegment(names[0], segments[0]) && matchesAll(names.slice(1), rest);
  if (rest.length > 0 && matchesAll(names, rest)) return true;
  if (names[0][0] === ".") return false;
  return (rest.length === 0 && names.length === 1) || matchesAll(names.slice(1), segments);
}

/** @param {string} path @param {string} pattern */
function matchesGlob(path, pattern) {
  return expandBraces(pattern).some((choice) => matchesAll(path.split(/\/+/), choice.split(/\/+/)));
}

module.exports = { matchesGlob, matchesSegment, expandBraces };
