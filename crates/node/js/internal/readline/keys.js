// Turns what a terminal sends into "keypress" events.

const { StringDecoder } = require("string_decoder");
const { clearTimeout, setTimeout } = require("timers");

/**
 * @typedef {{ sequence: string, name: string | undefined, ctrl: boolean, meta: boolean,
 *   shift: boolean, code?: string }} Key
 */

const ESCAPE = "\x1b";
/** After the escape: "[" or "O", a number, modifiers, and a last character. The Linux console doubles the bracket. */
const SEQUENCE = /^(\[\[?|O)(\d*)(?:;(\d+))?([^\d;[])/;
/** What could still become a sequence. */
const UNFINISHED = /^(?:(?:\[\[?|O)[\d;]*)?$/;

const BY_LETTER = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  E: "clear",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  Z: "tab",
};
const BY_NUMBER = {
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
  200: "paste-start",
  201: "paste-end",
};
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach((number, index) => (BY_NUMBER[number] = `f${index + 1}`));
const BY_CHARACTER = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  " ": "space",
  [ESCAPE]: "escape",
};

/** @param {Key} key @param {RegExpExecArray} match */
function describeSequence(key, [, opening, number, modifiers, last]) {
  const isNumbered = "~^$".includes(last);
  // xterm's bits, plus one: 1 for shift, 2 for alt, 4 for control and 8 for meta.
  // rxvt changes the last character instead.
  const bits = Number(modifiers ?? (isNumbered || number === "" ? 1 : number)) - 1;
  const isRxvtArrow = /[a-e]/.test(last);
  key.code = opening + (isNumbered ? number : "") + last;
  if (isNumbered) key.name = BY_NUMBER[number];
  else if (opening === "[[") key.name = `f${last.charCodeAt(0) - 64}`;
  else key.name = BY_LETTER[isRxvtArrow ? last.toUpperCase() : last];
  key.name ??= "undefined";
  key.shift = (bits & 1) !== 0 || last === "$" || last === "Z" || (isRxvtArrow && opening === "[");
  key.ctrl = (bits & 4) !== 0 || last === "^" || (isRxvtArrow && opening === "O");
  key.meta = (bits & 10) !== 0;
}

/** @param {Key} key @param {string} character */
function describeCharacter(key, character) {
  key.name = BY_CHARACTER[character];
  if (key.name !== undefined) return;
  if (character <= "\x1a") {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/[0-9a-z]/i.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
}

/**
 * The key that `text` starts with, unless more may come of it.
 * @param {string} text @param {boolean} isFinal @returns {Key | undefined}
 */
function firstKey(text, isFinal) {
  const escapes = text[0] !== ESCAPE ? 0 : text[1] === ESCAPE ? 2 : 1;
  const rest = text.slice(escapes);
  if (escapes > 0 && !isFinal && UNFINISHED.test(rest)) return undefined;
  const match = escapes > 0 && SEQUENCE.exec(rest);
  const body = match ? match[0] : rest === "" ? "" : String.fromCodePoint(rest.codePointAt(0));
  /** @type {Key} */
  const key = {
    sequence: text.slice(0, escapes) + body,
    name: undefined,
    ctrl: false,
    meta: escapes > 0,
    shift: false,
  };
  if (match) describeSequence(key, match);
  else describeCharacter(key, body || ESCAPE);
  return key;
}

/** @type {WeakSet<object>} */
const decodedStreams = new WeakSet();

/** @param {any} stream @param {any} [reader] The interface that reads it, if there is one. */
function emitKeypressEvents(stream, reader) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const decoder = new StringDecoder("utf8");
  let pending = "";
  let timer;

  /** @param {boolean} isFinal */
  function emitKeys(isFinal) {
    while (pending !== "") {
      const key = firstKey(pending, isFinal);
      if (key === undefined) break;
      pending = pending.slice(key.sequence.length);
      // A tab in the middle of pasted text is only a tab.
      if (reader) reader.isCompletionEnabled = pending === "";
      stream.emit("keypress", key.sequence[0] === ESCAPE ? undefined : key.sequence, key);
    }
    if (pending !== "") timer = setTimeout(emitKeys, reader?.escapeCodeTimeout ?? 500, true);
  }

  /** @param {string | Uint8Array} chunk */
  function onData(chunk) {
    if (stream.listenerCount("keypress") === 0) {
      stream.removeListener("data", onData);
      stream.on("newListener", onNewListener);
      return;
    }
    clearTimeout(timer);
    pending += decoder.write(chunk);
    emitKeys(false);
  }

  /** @param {string | symbol} name */
  function onNewListener(name) {
    if (name !== "keypress") return;
    stream.removeListener("newListener", onNewListener);
    stream.on("data", onData);
  }

  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}

module.exports = { emitKeypressEvents };
