const assert = require("node:assert/strict");
const EventEmitter = require("node:events");
const { inherits } = require("node:util");

require("../support/suite.js")({
  "listeners run in order, with the emitter and the arguments"() {
    const emitter = new EventEmitter();
    const log = [];
    emitter.on("a", function (...values) {
      log.push([this === emitter, ...values]);
    });
    emitter.prependOnceListener("a", () => log.push("first"));
    assert.equal(emitter.emit("a", 1, 2), true);
    emitter.emit("a");
    assert.deepEqual(log, ["first", [true, 1, 2], [true]]);
    assert.equal(emitter.emit("toString"), false);
  },

  "changes to the listeners during an event count from the next"() {
    const emitter = new EventEmitter();
    const log = [];
    const second = () => log.push(2);
    emitter.once("a", () => emitter.off("a", second).on("a", () => log.push(3))).on("a", second);
    emitter.emit("a");
    emitter.emit("a");
    assert.deepEqual(log, [2, 3]);
  },

  "listeners are announced, listed and counted by their originals"() {
    const emitter = new EventEmitter();
    const log = [];
    const listener = () => {};
    emitter.on("removeListener", (name, removed) => name === "a" && log.push(["removed", removed]));
    emitter.on("newListener", (name, added) => log.push([emitter.listenerCount(name), added]));
    emitter.once("a", listener);
    assert.deepEqual(emitter.listeners("a"), [listener]);
    assert.equal(emitter.rawListeners("a")[0].listener, listener);
    assert.deepEqual(emitter.eventNames(), ["removeListener", "newListener", "a"]);
    emitter.removeAllListeners();
    assert.deepEqual(log, [
      [0, listener],
      ["removed", listener],
    ]);
    assert.deepEqual(emitter.eventNames(), []);
  },

  "an error with no listener is thrown, after the monitor has seen it"() {
    const emitter = new EventEmitter();
    const seen = [];
    emitter.on(EventEmitter.errorMonitor, (error) => seen.push(error));
    assert.throws(() => emitter.emit("error", new RangeError("no")), RangeError);
    assert.throws(() => emitter.emit("error", "no"), {
      code: "ERR_UNHANDLED_ERROR",
      message: "Unhandled error. ('no')",
    });
    assert.equal(seen.length, 2);
    assert.throws(() => emitter.on("a", 1), {
      name: "TypeError",
      code: "ERR_INVALID_ARG_TYPE",
      message: 'The "listener" argument must be of type function. Received type number (1)',
      stack: /^TypeError \[ERR_INVALID_ARG_TYPE\]: The/,
    });
  },

  "old-style subclasses and mixins have listeners of their own"() {
    function Old() {
      EventEmitter.call(this);
    }
    Old.prototype = new EventEmitter();
    function Careless() {}
    inherits(Careless, EventEmitter);
    for (const make of [() => new Old(), () => new Careless(), () => Object.assign({}, EventEmitter.prototype)]) {
      assert.equal(
        make()
          .on("a", () => {})
          .listenerCount("a"),
        1,
      );
      assert.equal(make().listenerCount("a"), 0);
    }
  },

  async "too many listeners give a warning"() {
    const emitter = new EventEmitter().setMaxListeners(1);
    process.removeAllListeners("warning");
    emitter.on("a", () => {}).on("a", () => {});
    const [warning] = await EventEmitter.once(process, "warning");
    assert.deepEqual([warning.name, warning.type, warning.count], ["MaxListenersExceededWarning", "a", 2]);
  },

  async "a listener's rejection can become an error event"() {
    const emitter = new EventEmitter({ captureRejections: true }).on("a", () => Promise.reject(7));
    emitter.emit("a");
    assert.deepEqual(await EventEmitter.once(emitter, "error"), [7]);
  },

  async "once rejects for an error or an abort, and leaves no listener"() {
    const emitter = new EventEmitter();
    const failing = EventEmitter.once(emitter, "a");
    emitter.emit("error", new Error("no"));
    await assert.rejects(failing, /no/);
    const controller = new AbortController();
    const aborted = EventEmitter.once(emitter, "a", { signal: controller.signal });
    controller.abort("why");
    await assert.rejects(aborted, { name: "AbortError", code: "ABORT_ERR", cause: "why" });
    assert.deepEqual(emitter.eventNames(), []);
  },

  async "on yields what was emitted before an error, and then throws it"() {
    const emitter = new EventEmitter();
    const events = EventEmitter.on(emitter, "a");
    emitter.emit("a", 1);
    emitter.emit("a", 2, 3);
    emitter.emit("error", new Error("no"));
    const seen = [];
    await assert.rejects(async () => {
      for await (const values of events) seen.push(values);
    }, /no/);
    assert.deepEqual(seen, [[1], [2, 3]]);
  },
});
