// Edits the line of a readline interface on a terminal. The text and the cursor are the interface's `line` and
// `cursor`, which prompt libraries read and set.

const { sequences } = require("internal/readline/cursor");
const { stripVTControlCharacters, visibleWidth } = require("internal/util/terminal");

/** By key, with its modifiers: the name of the method of `Editor` that it calls. */
const BINDINGS = {
  ...{ left: "back", "ctrl+b": "back", right: "forward", "ctrl+f": "forward" },
  ...{ home: "toStart", "ctrl+a": "toStart", end: "toEnd", "ctrl+e": "toEnd" },
  ...{ "ctrl+left": "backWord", "meta+b": "backWord", "ctrl+right": "forwardWord", "meta+f": "forwardWord" },
  ...{ backspace: "deleteBack", "ctrl+h": "deleteBack", delete: "deleteForward", "ctrl+d": "deleteOrClose" },
  ...{ "ctrl+w": "deleteWordBack", "ctrl+backspace": "deleteWordBack", "meta+backspace": "deleteWordBack" },
  ...{ "ctrl+delete": "deleteWordForward", "meta+d": "deleteWordForward", "meta+delete": "deleteWordForward" },
  ...{ "ctrl+u": "killToStart", "ctrl+k": "killToEnd", "ctrl+y": "yank" },
  ...{ up: "older", "ctrl+p": "older", down: "newer", "ctrl+n": "newer" },
  ...{ "ctrl+c": "interrupt", "ctrl+z": "suspend", "ctrl+l": "clearScreen" },
};

class Editor {
  /** How many rows below the prompt's first the cursor is. */
  #row = 0;
  #killed = "";
  /**
   * The line as it was before the history was entered, whose start the entries shown must have.
   * @type {string | undefined}
   */
  #draft;
  #returnTime = -Infinity;
  #lastWasTab = false;

  /** @param {any} reader @param {(line: string) => void} onLine @param {boolean} dropsDuplicates */
  constructor(reader, onLine, dropsDuplicates) {
    this.reader = reader;
    this.onLine = onLine;
    this.dropsDuplicates = dropsDuplicates;
  }

  /** Where the cursor is after `text` has been written. @param {string} text */
  positionAfter(text) {
    const { columns, tabSize } = this.reader;
    let rows = 0;
    let offset = 0;
    for (const character of stripVTControlCharacters(text)) {
      if (character === "\n") {
        rows += Math.ceil(offset / columns) || 1;
        offset = 0;
      } else if (character === "\t") {
        offset += tabSize - (offset % tabSize);
      } else {
        const width = visibleWidth(character);
        // A wide character does not straddle two rows.
        offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
      }
    }
    return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
  }

  /** @param {string} text */
  #control(text) {
    if (text !== "") this.reader.output?.write(text);
  }

  redraw() {
    const { reader } = this;
    const text = reader.getPrompt() + reader.line;
    const end = this.positionAfter(text);
    const cursor = reader.getCursorPos();
    this.#control(sequences.moveCursor(0, -this.#row) + sequences.cursorTo(0) + sequences.clearScreenDown());
    reader._writeToOutput(text);
    // A terminal starts a new row only when something is written to it.
    if (end.cols === 0) reader._writeToOutput(" ");
    this.#control(sequences.cursorTo(cursor.cols) + sequences.moveCursor(0, cursor.rows - end.rows));
    this.#row = cursor.rows;
  }

  /** @param {number} index */
  #moveTo(index) {
    const { reader } = this;
    const before = reader.getCursorPos();
    reader.cursor = Math.min(Math.max(index, 0), reader.line.length);
    const after = reader.getCursorPos();
    if (before.rows === after.rows) this.#control(sequences.moveCursor(after.cols - before.cols, 0));
    else this.redraw();
  }

  /** Gives what was there. @param {number} start @param {number} end @param {string} [text] */
  #replace(start, end, text = "") {
    const { reader } = this;
    const { line } = reader;
    if (start === end && text === "") return "";
    reader.line = line.slice(0, start) + text + line.slice(end);
    reader.cursor = start + text.length;
    if (start < line.length || reader.getCursorPos().rows !== this.#row) this.redraw();
    else reader._writeToOutput(text);
    return line.slice(start, end);
  }

  /** Where a match of `pattern` that ends at the cursor starts. @param {RegExp} pattern */
  #before(pattern) {
    return this.reader.cursor - (pattern.exec(this.reader.line.slice(0, this.reader.cursor))?.[0].length ?? 0);
  }

  /** Where a match of `pattern` that starts at the cursor ends. @param {RegExp} pattern */
  #after(pattern) {
    return this.reader.cursor + (pattern.exec(this.reader.line.slice(this.reader.cursor))?.[0].length ?? 0);
  }

  /** @param {string} text */
  insert(text) { this.#replace(this.reader.cursor, this.reader.cursor, text); }
  back() { this.#moveTo(this.#before(/.$/su)); }
  forward() { this.#moveTo(this.#after(/^./su)); }
  toStart() { this.#moveTo(0); }
  toEnd() { this.#moveTo(Infinity); }
  backWord() { this.#moveTo(this.#before(/(?:\w+|[^\w\s]+|^)\s*$/)); }
  forwardWord() { this.#moveTo(this.#after(/^(?:\w+|[^\w\s]+)?\s*/)); }
  deleteBack() { this.#replace(this.#before(/.$/su), this.reader.cursor); }
  deleteForward() { this.#replace(this.reader.cursor, this.#after(/^./su)); }
  deleteWordBack() { this.#replace(this.#before(/(?:\w+|[^\w\s]+|^)\s*$/), this.reader.cursor); }
  deleteWordForward() { this.#replace(this.reader.cursor, this.#after(/^(?:\w+|[^\w\s]+)?\s*/)); }
  killToStart() { this.#killed = this.#replace(0, this.reader.cursor); }
  killToEnd() { this.#killed = this.#replace(this.reader.cursor, this.reader.line.length); }
  yank() { this.insert(this.#killed); }
  older() { this.#recall(1); }
  newer() { this.#recall(-1); }

  deleteOrClose() {
    if (this.reader.line === "") this.reader.close();
    else this.deleteForward();
  }

  interrupt() {
    if (!this.reader.emit("SIGINT")) this.reader.close();
  }

  suspend() {
    const { reader } = this;
    const process = require("process");
    if (process.platform === "win32" || reader.emit("SIGTSTP")) return;
    process.once("SIGCONT", () => {
      if (!reader.paused) reader.pause().emit("SIGCONT");
      reader.input.setRawMode?.(true);
      this.redraw();
    });
    reader.input.setRawMode?.(false);
    process.kill(process.pid, "SIGTSTP");
  }

  clearScreen() {
    this.#control(sequences.cursorTo(0, 0) + sequences.clearScreenDown());
    this.redraw();
  }

  /** @param {1 | -1} step Towards older or newer entries. */
  #recall(step) {
    const { reader } = this;
    const { history } = reader;
    this.#draft ??= reader.line.slice(0, reader.cursor);
    let index = reader.historyIndex + step;
    if (index < -1 || index > history.length || history.length === 0) return;
    while (index in history && (!history[index].startsWith(this.#draft) || history[index] === reader.line)) {
      index += step;
    }
    reader.historyIndex = index;
    reader.line = history[index] ?? this.#draft;
    reader.cursor = reader.line.length;
    this.redraw();
  }

  /** Leaves the line on the screen, and starts an empty one. */
  startNewLine() {
    this.toEnd();
    this.reader._writeToOutput("\r\n");
    this.reader.line = "";
    this.reader.cursor = this.#row = 0;
  }

  #submit() {
    const { reader } = this;
    const { history, line } = reader;
    if (line.trim() !== "" && reader.historySize > 0) {
      const duplicate = this.dropsDuplicates || history[0] === line ? history.indexOf(line) : -1;
      if (duplicate >= 0) history.splice(duplicate, 1);
      history.unshift(line);
      history.splice(reader.historySize);
      reader.emit("history", history);
    }
    reader.historyIndex = -1;
    this.startNewLine();
    this.onLine(line);
  }

  /** @param {boolean} listsChoices Whether to show them, if they have no more in common than has been typed. */
  #complete(listsChoices) {
    const { reader } = this;
    /** @param {unknown} error @param {[string[], string]} [result] */
    const apply = (error, result) => {
      reader.resume();
      if (error) return reader._writeToOutput(`Tab completion error: ${require("util").inspect(error)}`);
      const choices = result[0]?.filter(Boolean) ?? [];
      const typed = result[1];
      if (choices.length === 0) return;
      let shared = choices[0];
      for (const choice of choices) while (!choice.startsWith(shared)) shared = shared.slice(0, -1);
      if (!shared.startsWith(typed)) this.#replace(reader.cursor - typed.length, reader.cursor, shared);
      else if (shared !== typed) this.insert(shared.slice(typed.length));
      else if (listsChoices) this.#list(choices);
    };
    reader.pause();
    const start = reader.line.slice(0, reader.cursor);
    if (reader.completer.length === 2) return reader.completer(start, apply);
    const result = reader.completer(start);
    if (typeof result?.then === "function") result.then((/** @type {any} */ value) => apply(null, value), apply);
    else apply(null, result);
  }

  /** @param {string[]} choices */
  #list(choices) {
    const width = Math.max(...choices.map(visibleWidth)) + 2;
    const perRow = Number.isFinite(this.reader.columns) ? Math.floor(this.reader.columns / width) || 1 : 1;
    const cells = choices.map((choice, index) => {
      const endsRow = (index + 1) % perRow === 0 || index === choices.length - 1;
      return choice + (endsRow ? "\r\n" : " ".repeat(width - visibleWidth(choice)));
    });
    this.reader._writeToOutput(`\r\n${cells.join("")}\r\n`);
    this.#row = 0;
    this.redraw();
  }

  /** @param {string | undefined} text @param {Partial<import("internal/readline/keys").Key>} key */
  handle(text, key) {
    const { reader } = this;
    const action = BINDINGS[`${key.ctrl ? "ctrl+" : key.meta ? "meta+" : ""}${key.name}`];
    const followsTab = this.#lastWasTab;
    const followsReturn = Date.now() - this.#returnTime <= reader.crlfDelay && this.#returnTime > 0;
    this.#lastWasTab = key.name === "tab";
    this.#returnTime = key.name === "return" ? Date.now() : -Infinity;
    if (action !== "older" && action !== "newer") {
      this.#draft = undefined;
      if (reader.historyIndex === reader.history.length) reader.historyIndex = -1;
    }

    if (action) return this[action]();
    if (key.ctrl || key.meta) return;
    if (key.name === "return" || key.name === "enter") {
      if (key.name === "return" || !followsReturn) this.#submit();
    } else if (key.name === "tab" && reader.completer && reader.isCompletionEnabled) {
      this.#complete(followsTab);
    } else if (text) {
      String(text).split(/\r\n|\n|\r/).forEach((part, index) => {
        if (index > 0) this.#submit();
        this.insert(part);
      });
    }
  }
}

module.exports = Editor;
