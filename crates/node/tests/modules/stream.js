const assert = require("node:assert/strict");
const { once } = require("node:events");
const Stream = require("node:stream");
const { setImmediate: nextTurn } = require("node:timers/promises");
const { inherits } = require("node:util");

const { Duplex, PassThrough, Readable, Transform, Writable } = Stream;

/** A list that gains the name of each of these events as it happens. */
function record(stream, names, log = []) {
  for (const name of names.split(" "))
    stream.on(name, (value) => log.push(value === undefined ? name : `${name} ${value}`));
  return log;
}

const closed = (stream) => new Promise((resolve) => stream.on("close", resolve));

require("../support/suite.js")({
  async "a readable stream flows from the next tick, and then ends and closes"() {
    const chunks = ["a", "b", null];
    const stream = new Readable({ read: () => stream.push(chunks.shift()) });
    const log = record(stream, "data resume end close");
    assert.deepEqual(log, []);
    await closed(stream);
    assert.deepEqual(log, ["resume", "data a", "data b", "end", "close"]);
    assert.deepEqual([stream.readable, stream.readableEnded, stream.destroyed], [false, true, true]);
  },

  "read takes exact amounts, and unshift puts back"() {
    const stream = new Readable({ read() {} });
    stream.push("abc");
    stream.push(Uint8Array.of(100, 101));
    assert.equal(stream.read(6), null);
    assert.equal(String(stream.read(4)), "abcd");
    stream.unshift("x");
    stream.push(null);
    assert.equal(String(stream.read(6)), "xe");
  },

  async "an encoding keeps characters whole"() {
    const stream = new Readable({ read() {} }).setEncoding("utf8");
    for (const byte of Buffer.from("é€")) stream.push(Buffer.of(byte));
    stream.push(null);
    assert.equal((await stream.toArray()).join(""), "é€");
  },

  async "a writable stream queues, drains and finishes in order"() {
    const log = [];
    const stream = new Writable({
      highWaterMark: 2,
      construct: (done) => setImmediate(() => done(void log.push("construct"))),
      write: (chunk, encoding, done) => setImmediate(() => done(void log.push(`write ${chunk}`))),
      final: (done) => done(void log.push("final")),
    });
    record(stream, "drain finish close", log);
    assert.deepEqual([stream.write("a"), stream.write("b", () => log.push("written"))], [true, false]);
    await once(stream, "drain");
    await closed(stream.end("c", () => log.push("ended")));
    assert.deepEqual(log, [
      "construct",
      "write a",
      "write b",
      "drain",
      "written",
      "write c",
      "final",
      "ended",
      "finish",
      "close",
    ]);
  },

  "corked writes go together"() {
    const batches = [];
    const stream = new Writable({
      writev: (writes, done) => done(void batches.push(writes.map(({ chunk }) => String(chunk)))),
    });
    stream.cork();
    stream.write("a");
    stream.write("b");
    stream.uncork();
    stream.write("c");
    assert.deepEqual(batches, [["a", "b"], ["c"]]);
  },

  async "a failed write fails those behind it, and then the stream"() {
    const stream = new Writable({ write: (chunk, encoding, done) => setImmediate(done, new Error("no")) });
    const log = record(stream, "error finish close");
    for (const chunk of "ab") stream.write(chunk, (error) => log.push(`${chunk} ${error.message}`));
    await closed(stream);
    assert.deepEqual(log, ["a no", "b no", "error Error: no", "close"]);
  },

  async "misuse has node's codes"() {
    assert.throws(() => new PassThrough().write(null), { code: "ERR_STREAM_NULL_VALUES" });
    assert.throws(() => new PassThrough().write(1), { code: "ERR_INVALID_ARG_TYPE" });
    const misuses = {
      ERR_STREAM_WRITE_AFTER_END: (stream) => stream.end().write("a"),
      ERR_STREAM_PUSH_AFTER_EOF: (stream) => [null, "a"].forEach((chunk) => stream.push(chunk)),
      ERR_METHOD_NOT_IMPLEMENTED: (stream) => stream.resume(),
    };
    for (const [code, misuse] of Object.entries(misuses)) {
      const stream = new Duplex();
      misuse(stream);
      assert.equal((await once(stream, "error"))[0].code, code);
    }
  },

  async "a pipe goes no faster than its slowest destination"() {
    let made = 0;
    const source = new Readable({
      objectMode: true,
      highWaterMark: 2,
      read: () => source.push(made < 1000 ? ++made : null),
    });
    const stuck = source.pipe(new Writable({ objectMode: true, highWaterMark: 2, write() {} }));
    const free = source.pipe(new PassThrough({ objectMode: true })).toArray();
    await nextTurn();
    assert.ok(made < 10);
    source.unpipe(stuck);
    assert.equal((await free).length, 1000);
  },

  async "old-style subclasses work, down to those of Stream itself"() {
    function Upper() {
      Transform.call(this);
    }
    inherits(Upper, Transform);
    Upper.prototype._transform = (chunk, encoding, done) => done(null, String(chunk).toUpperCase());
    Upper.prototype._flush = (done) => done(null, "!");
    function Ancient() {
      Stream.call(this);
      this.readable = true;
    }
    inherits(Ancient, Stream);
    const source = new Ancient();
    const output = source.pipe(new Upper());
    assert.ok(output instanceof Writable && output instanceof Readable && PassThrough() instanceof Stream);
    source.emit("data", "a");
    source.emit("end");
    assert.equal((await output.toArray()).join(""), "A!");
  },

  async "a duplex stream that is not half-open ends its output with its input"() {
    const stream = new Duplex({ allowHalfOpen: false, read: () => stream.push(null), readableObjectMode: true });
    assert.deepEqual([stream.readableObjectMode, stream.writableObjectMode], [true, false]);
    const log = record(stream.resume(), "end finish close");
    await closed(stream);
    assert.deepEqual(log, ["end", "finish", "close"]);
  },

  async "leaving a loop destroys the stream, and closes its source"() {
    let isClosed = false;
    function* count() {
      try {
        for (let number = 0; ; number++) yield number;
      } finally {
        isClosed = true;
      }
    }
    const stream = Readable.from(count());
    for await (const number of stream) if (number === 3) break;
    await nextTurn();
    assert.ok(stream.destroyed && isClosed);
  },

  async "a signal destroys a stream"() {
    const controller = new AbortController();
    const stream = new PassThrough({ signal: controller.signal });
    controller.abort();
    await assert.rejects(stream.toArray(), { name: "AbortError" });
  },
});
