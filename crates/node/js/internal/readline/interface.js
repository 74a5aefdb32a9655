// `readline.Interface`: reads a stream line by line, and on a terminal lets each line be edited.

const EventEmitter = require("events");
const { defineMembers, extend } = require("internal/util");
const checks = require("internal/validators");
const { StringDecoder } = require("string_decoder");

const LINE_END = /\r\n|\n|\r/;

/** The `Editor`, on a terminal. */
const kEditor = Symbol("editor");
/** Takes a chunk of input, elsewhere. */
const kAccept = Symbol("accept");
/** The question that awaits its answer: its callback, and the prompt that it stands in for. */
const kQuestion = Symbol("question");
const kLines = Symbol("lines");

/** @param {any} reader @param {string} line */
function deliver(reader, line) {
  const callback = reader[kQuestion]?.callback;
  if (!callback) return void reader.emit("line", line);
  withdrawQuestion(reader);
  callback(line);
}

/** @param {any} reader */
function withdrawQuestion(reader) {
  reader.setPrompt(reader[kQuestion].prompt);
  reader[kQuestion] = undefined;
}

/** @param {any} reader @param {import("internal/events/helpers").Subscriptions} subscriptions */
function readPlainly(reader, subscriptions) {
  const decoder = new StringDecoder("utf8");
  let partial = "";
  /** When the last chunk came, if it ended in a carriage return, whose line feed may follow. */
  let returnTime = 0;
  reader[kAccept] = (/** @type {string | Uint8Array} */ chunk) => {
    let text = decoder.write(chunk);
    if (text === "") return;
    if (text[0] === "\n" && returnTime > 0 && Date.now() - returnTime <= reader.crlfDelay) text = text.slice(1);
    returnTime = text.endsWith("\r") ? Date.now() : 0;
    const lines = text.includes("\r") ? text.split(LINE_END) : text.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop();
    for (let index = 0; index < lines.length; index++) deliver(reader, lines[index]);
  };
  subscriptions.add(reader.input, "data", reader[kAccept]);
  subscriptions.add(reader.input, "end", () => {
    const last = partial + decoder.end();
    if (last !== "") reader.emit("line", last);
    reader.close();
  });
}

/**
 * @param {any} reader @param {import("internal/events/helpers").Subscriptions} subscriptions
 * @param {boolean} dropsDuplicates
 */
function readEdited(reader, subscriptions, dropsDuplicates) {
  const Editor = require("internal/readline/editor");
  const editor = (reader[kEditor] = new Editor(reader, (line) => deliver(reader, line), dropsDuplicates));
  require("internal/readline/keys").emitKeypressEvents(reader.input, reader);
  subscriptions.add(reader.input, "keypress", (/** @type {string} */ text, /** @type {object} */ key) =>
    reader._ttyWrite(text, key),
  );
  subscriptions.add(reader.input, "end", () => {
    if (reader.line !== "") reader.emit("line", reader.line);
    reader.close();
  });
  if (reader.output?.on) subscriptions.add(reader.output, "resize", () => editor.redraw());
  reader.input.setRawMode?.(true);
}

/** Takes an object of options, or `input`, `output`, `completer` and `terminal` one by one. @type {any} */
const Interface = function Interface(/** @type {any[]} */ ...values) {
  if (!(this instanceof Interface)) return new /** @type {any} */ (Interface)(...values);
  EventEmitter.call(this);
  const reader = /** @type {any} */ (this);
  const options = values[0]?.input
    ? values[0]
    : { input: values[0], output: values[1], completer: values[2], terminal: values[3] };
  const {
    input,
    output,
    completer,
    signal,
    history = [],
    historySize = 30,
    tabSize = 8,
    escapeCodeTimeout = 500,
  } = options;
  if (completer !== undefined && typeof completer !== "function") throw checks.valueError("completer", completer);
  checks.validateArray(history, "history");
  checks.validateNumber(historySize, "historySize", 0);
  checks.validateUint32(tabSize, "tabSize", true);
  checks.validateAbortSignal(signal, "options.signal");
  Object.assign(reader, { input, output, completer, history, historySize, tabSize, escapeCodeTimeout });
  reader.terminal = Boolean(options.terminal ?? output?.isTTY);
  reader.crlfDelay = Math.max(options.crlfDelay || 0, 100);
  reader.isCompletionEnabled = true;
  reader.line = "";
  reader.cursor = 0;
  reader.historyIndex = -1;
  reader._prompt = options.prompt ?? "> ";

  const subscriptions = new (require("internal/events/helpers").Subscriptions)();
  subscriptions.add(input, "error", (/** @type {unknown} */ error) => reader.emit("error", error));
  if (reader.terminal) readEdited(reader, subscriptions, Boolean(options.removeHistoryDuplicates));
  else readPlainly(reader, subscriptions);
  if (signal?.aborted) require("internal/loop").nextTick(() => reader.close());
  else if (signal) subscriptions.add(signal, "abort", () => reader.close());
  reader.once("close", () => subscriptions.removeAll());
  input.resume();
};
extend(Interface, EventEmitter);

/**
 * Shows a question, and gives the next line to `callback`, unless the signal aborts first.
 * @param {any} reader @param {string} query @param {any} signal @param {(answer: string) => void} callback
 * @param {() => void} [onAbort]
 */
function ask(reader, query, signal, callback, onAbort) {
  checks.validateAbortSignal(signal, "options.signal");
  if (signal?.aborted) return onAbort?.();
  if (reader.closed)
    throw new (require("internal/errors").defineError("ERR_USE_AFTER_CLOSE", Error, "%s was closed"))("readline");
  if (reader[kQuestion]) return reader.prompt();

  function cancel() {
    withdrawQuestion(reader);
    reader.clearLine();
    onAbort?.();
  }
  signal?.addEventListener("abort", cancel, { once: true });
  reader[kQuestion] = {
    prompt: reader.getPrompt(),
    /** @param {string} answer */
    callback(answer) {
      signal?.removeEventListener("abort", cancel);
      callback(answer);
    },
  };
  reader.setPrompt(query);
  reader.prompt();
}

defineMembers(Interface.prototype, {
  get columns() {
    return this.output?.columns || Infinity;
  },

  /** @param {string} prompt */
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  /** @param {boolean} [keepsCursor] */
  prompt(keepsCursor) {
    this.resume();
    if (!this[kEditor] || require("process").env.TERM === "dumb") return this._writeToOutput(this._prompt);
    if (!keepsCursor) this.cursor = 0;
    this[kEditor].redraw();
  },

  /** @param {string} query @param {any} options @param {any} [callback] */
  question(query, options, callback) {
    if (typeof options === "function") ask(this, query, undefined, options);
    else if (typeof callback === "function") ask(this, query, options?.signal, callback);
  },

  /** As if it had been typed. @param {any} data @param {object} [key] */
  write(data, key) {
    this.resume();
    if (this[kEditor]) this._ttyWrite(data, key);
    else if (data !== undefined) this[kAccept](data);
  },

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  },

  resume() {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit("close");
  },

  clearLine() {
    if (this[kEditor]) this[kEditor].startNewLine();
    else this._writeToOutput("\r\n");
  },

  getCursorPos() {
    const editor = this[kEditor] ?? new (require("internal/readline/editor"))(this, () => {}, false);
    return editor.positionAfter(this._prompt + this.line.slice(0, this.cursor));
  },

  // These are undocumented, but prompt libraries call them, and replace `_writeToOutput` to hide a password.

  /** @param {string} text */
  _writeToOutput(text) {
    this.output?.write(text);
  },

  /** @param {string | undefined} text @param {object} [key] */
  _ttyWrite(text, key) {
    this[kEditor].handle(text, key ?? {});
  },

  _refreshLine() {
    this[kEditor]?.redraw();
  },

  _getCursorPos() {
    return this.getCursorPos();
  },

  [Symbol.asyncIterator]() {
    const options = { close: ["close"], highWaterMark: 1024 };
    return (this[kLines] ??= require("internal/events/helpers").iterate(this, "line", options, (values) => values[0]));
  },

  [Symbol.dispose]() {
    this.close();
  },
});

/** `question`, with a promise of the answer. @this {any} @param {string} query @param {{ signal?: any }} [options] */
function promiseAnswer(query, options) {
  const signal = options?.signal;
  return new Promise((resolve, reject) =>
    ask(this, query, signal, resolve, () => reject(require("internal/errors").abortedBy(signal))),
  );
}
Interface.prototype.question[require("internal/util").customPromisify] = promiseAnswer;

module.exports = { Interface, promiseAnswer };
