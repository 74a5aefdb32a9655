// `node:punycode`: RFC 3492. Node has deprecated it, but packages that handle URLs still load it.

const BASE = 36;
const DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
const FIRST_CODE = 0x80;
const FIRST_BIAS = 72;

/** A digit below this ends a number. @param {number} place From 1. @param {number} bias */
const threshold = (place, bias) => Math.min(Math.max(place * BASE - bias, 1), 26);

/** @param {number} delta @param {number} count Of the code points so far. @param {boolean} isFirst */
function nextBias(delta, count, isFirst) {
  let scaled = Math.floor(delta / (isFirst ? 700 : 2));
  scaled += Math.floor(scaled / count);
  let bias = 0;
  for (; scaled > 455; bias += BASE) scaled = Math.floor(scaled / (BASE - 1));
  return bias + Math.floor((BASE * scaled) / (scaled + 38));
}

const ucs2 = {
  decode: (/** @type {string} */ text) => Array.from(text, (character) => character.codePointAt(0)),
  encode: (/** @type {number[]} */ codes) => codes.map((code) => String.fromCodePoint(code)).join(""),
};

/** @param {string} text */
function encode(text) {
  const codes = ucs2.decode(text);
  const basic = codes.filter((code) => code < FIRST_CODE);
  let output = basic.length > 0 ? `${ucs2.encode(basic)}-` : "";
  let count = basic.length;
  let bias = FIRST_BIAS;
  let delta = 0;
  let passed = FIRST_CODE;
  for (const current of [...new Set(codes.filter((code) => code >= FIRST_CODE))].sort((left, right) => left - right)) {
    delta += (current - passed) * (count + 1);
    for (const code of codes) {
      if (code < current) delta++;
      if (code !== current) continue;
      let rest = delta;
      for (let place = 1; rest >= threshold(place, bias); place++) {
        const least = threshold(place, bias);
        output += DIGITS[least + ((rest - least) % (BASE - least))];
        rest = Math.floor((rest - least) / (BASE - least));
      }
      output += DIGITS[rest];
      bias = nextBias(delta, count + 1, count === basic.length);
      count++;
      delta = 0;
    }
    delta++;
    passed = current + 1;
  }
  return output;
}

/** @param {string} text */
function decode(text) {
  const dash = Math.max(text.lastIndexOf("-"), 0);
  const codes = ucs2.decode(text.slice(0, dash));
  if (codes.some((code) => code >= FIRST_CODE)) throw new RangeError("Illegal input >= 0x80 (not a basic code point)");
  let bias = FIRST_BIAS;
  let code = FIRST_CODE;
  let index = 0;
  for (let position = dash > 0 ? dash + 1 : 0; position < text.length; index++) {
    let delta = 0;
    for (let place = 1, weight = 1; ; weight *= BASE - threshold(place++, bias)) {
      const digit = position < text.length ? DIGITS.indexOf(text[position++].toLowerCase()) : -1;
      if (digit < 0) throw new RangeError("Invalid input");
      delta += digit * weight;
      if (digit < threshold(place, bias)) break;
    }
    if (delta >= 2 ** 31) throw new RangeError("Overflow: input needs wider integers to process");
    bias = nextBias(delta, codes.length + 1, index === 0);
    code += Math.floor((index + delta) / (codes.length + 1));
    index = (index + delta) % (codes.length + 1);
    codes.splice(index, 0, code);
  }
  return ucs2.encode(codes);
}

/**
 * Converts each label of a domain, or of an e-mail address's.
 * @param {string} name @param {(label: string) => string} convert
 */
function mapLabels(name, convert) {
  const start = name.indexOf("@") + 1;
  return (
    name.slice(0, start) +
    name
      .slice(start)
      .split(/[.\u3002\uff0e\uff61]/)
      .map(convert)
      .join(".")
  );
}

/** @param {string} name */
const toASCII = (name) => mapLabels(name, (label) => (/^\p{ASCII}*$/u.test(label) ? label : `xn--${encode(label)}`));

/** @param {string} name */
const toUnicode = (name) =>
  mapLabels(name, (label) => (label.startsWith("xn--") ? decode(label.slice(4).toLowerCase()) : label));

module.exports = { version: "2.1.0", ucs2, decode, encode, toASCII, toUnicode };
