const assert = require("node:assert/strict");
const readline = require("node:readline");
const { PassThrough, Readable } = require("node:stream");

process.env.TERM = "xterm";

/** An interface on a pretend terminal, and a function that types on it. */
function terminal(options) {
  const input = new PassThrough();
  const reader = readline.createInterface({ input, output: new PassThrough(), terminal: true, ...options });
  return { reader, type: (...keys) => keys.forEach((key) => input.emit("data", key)) };
}

require("../support/suite.js")({
  async "lines end in any of three ways, wherever the chunks are cut"() {
    const input = Readable.from([...Buffer.from("é\r\n\nb\rlast")].map((byte) => Buffer.of(byte)));
    const lines = [];
    for await (const line of readline.createInterface({ input, crlfDelay: Infinity })) lines.push(line);
    assert.deepEqual(lines, ["é", "", "b", "last"]);
  },

  async "a question takes the next line, unless it is aborted"() {
    const input = new PassThrough();
    const output = new PassThrough();
    const reader = readline.promises.createInterface({ input, output });
    const answer = reader.question("who? ");
    input.write("me\n");
    assert.deepEqual([await answer, String(output.read()), reader.getPrompt()], ["me", "who? ", "> "]);
    const controller = new AbortController();
    const unanswered = reader.question("why? ", { signal: controller.signal });
    controller.abort();
    await assert.rejects(unanswered, { name: "AbortError" });
    reader.close();
    await assert.rejects(async () => reader.question("more? "), { code: "ERR_USE_AFTER_CLOSE" });
  },

  "keys are named, with their modifiers"() {
    const input = new PassThrough();
    const keys = [];
    readline.emitKeypressEvents(input);
    input.on("keypress", (_, key) =>
      keys.push(
        ["ctrl", "meta", "shift"]
          .filter((name) => key[name])
          .concat(key.name)
          .join("+"),
      ),
    );
    for (const chunk of ["aB\x03\r\x1b[", "A\x1b[1;5C\x1b[3~\x1bOP\x1bb"]) input.emit("data", chunk);
    assert.deepEqual(keys, ["a", "shift+b", "ctrl+c", "return", "up", "ctrl+right", "delete", "f1", "meta+b"]);
  },

  "a line is edited, and recalled from the history"() {
    const { reader, type } = terminal();
    const lines = [];
    reader.on("line", (line) => lines.push(line));
    type("one two😀", "\x7f", "\x17", "\x01", "x", "\r\n", "two\r", "\x1b[A", "\x1b[A", "\x1b[D", "\x0b", "\r");
    assert.deepEqual(lines, ["xone ", "two", "xone"]);
    type("例a");
    assert.deepEqual(reader.getCursorPos(), { cols: 5, rows: 0 });
    type("\x03");
    assert.ok(reader.closed);
  },

  "tab completes what the choices share"() {
    const { reader, type } = terminal({ completer: (line) => [["apple", "applet"], line] });
    type("a", "\t");
    assert.equal(reader.line, "apple");
  },

  "the cursor is moved by control sequences"() {
    const output = new PassThrough();
    readline.cursorTo(output, 1, 2);
    readline.moveCursor(output, -1, 3);
    readline.clearLine(output, 0);
    readline.clearScreenDown(output);
    assert.equal(String(output.read(output.readableLength)), "\x1b[3;2H\x1b[1D\x1b[3B\x1b[2K\x1b[0J");
  },
});
