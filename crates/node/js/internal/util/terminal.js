// Terminal colours and control sequences: `util.styleText` and its kin.

const { typeError, validateBoolean, validateOneOf, validateString } = require("internal/validators");

/** The codes that turn each style on and off. @type {Record<string, [number, number]>} */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
});

["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((name, index) => {
  const bright = index === 0 ? "gray" : `${name}Bright`;
  /** @param {string} color */
  const background = (color) => `bg${color[0].toUpperCase()}${color.slice(1)}`;
  colors[name] = [30 + index, 39];
  colors[bright] = [90 + index, 39];
  colors[background(name)] = [40 + index, 49];
  colors[background(bright)] = [100 + index, 49];
});

const ALIASES = {
  gray: ["grey", "blackBright"],
  bgGray: ["bgGrey", "bgBlackBright"],
  dim: ["faint"],
  strikethrough: ["crossedout", "strikeThrough", "crossedOut"],
  hidden: ["conceal"],
  inverse: ["swapColors", "swapcolors"],
  doubleunderline: ["doubleUnderline"],
};
for (const [name, aliases] of Object.entries(ALIASES)) {
  for (const alias of aliases) Object.defineProperty(colors, alias, { value: colors[name], configurable: true });
}

/** The styles that the inspector uses. They are fixed, so a change here would go unheeded. */
const styles = {
  special: "cyan",
  number: "yellow",
  bigint: "yellow",
  boolean: "yellow",
  undefined: "grey",
  null: "bold",
  string: "green",
  symbol: "green",
  date: "magenta",
  regexp: "red",
  module: "underline",
};

/** The forms of ECMA-48: a command string, a control sequence, or an escape with a final byte. */
// eslint-disable-next-line no-control-regex
const CONTROL_SEQUENCE = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;

/** @param {string} text */
function stripVTControlCharacters(text) {
  validateString(text, "str");
  return text.replace(CONTROL_SEQUENCE, "");
}

/** @param {any} stream @returns {boolean} */
function showsColors(stream) {
  const forced = require("process").env.FORCE_COLOR;
  if (forced !== undefined) return ["", "1", "2", "3", "true"].includes(forced);
  return Boolean(stream?.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

/**
 * @param {string | string[]} format @param {string} text @param {{ validateStream?: boolean, stream?: any }} [options]
 */
function styleText(format, text, { validateStream = true, stream } = {}) {
  validateString(text, "text");
  validateBoolean(validateStream, "options.validateStream");
  if (validateStream && stream !== undefined && !require("internal/stream/status").isStream(stream)) {
    throw typeError("stream", ["ReadableStream", "WritableStream", "Stream"], stream);
  }
  const names = [format].flat().filter((name) => name !== "none");
  for (const name of names) if (!(name in colors)) validateOneOf(name, "format", Object.keys(colors));
  if (validateStream && !showsColors(stream ?? require("process").stdout)) return text;
  return names.reduceRight((inner, name) => {
    const [on, off] = colors[name].map((code) => `\x1b[${code}m`);
    // Where a nested style ends, this one goes on. Bold and dim end together, and so must both end first.
    const resumed = colors[name][1] === 22 ? off + on : on;
    return on + inner.replaceAll(off, (_, index) => (index + off.length < inner.length ? resumed : off)) + off;
  }, text);
}

const ZERO_WIDTH = /[\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u;
const EAST_ASIAN =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\u{20000}-\u{3fffd}]/u;
const WIDE_SYMBOL = /[\p{Emoji_Presentation}\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6]/u;

/** How many columns a terminal gives to `text`. @param {string} text */
function visibleWidth(text) {
  let width = 0;
  for (const character of text.replace(CONTROL_SEQUENCE, "")) {
    if (!ZERO_WIDTH.test(character)) width += EAST_ASIAN.test(character) || WIDE_SYMBOL.test(character) ? 2 : 1;
  }
  return width;
}

module.exports = { colors, styles, showsColors, styleText, stripVTControlCharacters, visibleWidth };
