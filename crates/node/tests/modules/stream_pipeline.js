const assert = require("node:assert/strict");
const { Duplex, PassThrough, Readable, Writable, compose, pipeline: pipelineWithCallback } = require("node:stream");
const consumers = require("node:stream/consumers");
const { finished, pipeline } = require("node:stream/promises");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");

const collector = (list) =>
  new Writable({
    objectMode: true,
    highWaterMark: 1,
    write: (chunk, _, done) => setImmediate(done, void list.push(chunk)),
  });

async function* doubled(numbers) {
  for await (const number of numbers) yield number * 2;
}

require("../support/suite.js")({
  async "a pipeline joins iterables, functions and streams"() {
    const list = [];
    await promisify(pipelineWithCallback)([1, 2, 3], doubled, new PassThrough({ objectMode: true }), collector(list));
    assert.deepEqual(list, [2, 4, 6]);
    assert.equal(await pipeline(Readable.from(["a", "b"]), consumers.text), "ab");
  },

  async "a failure anywhere destroys every stream"() {
    for (const culprit of [0, 1, 2]) {
      const streams = [new PassThrough(), new PassThrough(), new PassThrough()];
      const running = pipeline(streams);
      streams[culprit].destroy(new Error("no"));
      await assert.rejects(running, /no/);
      assert.ok(streams.every((stream) => stream.destroyed));
    }
    const failing = async function* () {
      yield 1;
      throw new Error("no");
    };
    await assert.rejects(pipeline(failing, collector([])), /no/);
  },

  async "a pipeline can be aborted, or leave its end open"() {
    const controller = new AbortController();
    const running = pipeline(new PassThrough(), new PassThrough(), { signal: controller.signal });
    controller.abort();
    await assert.rejects(running, { name: "AbortError" });
    const sink = new PassThrough();
    await pipeline(Readable.from("a"), sink, { end: false });
    assert.equal(await consumers.text(sink.end("b")), "ab");
  },

  async "finished tells an end from a cut, even afterwards"() {
    const whole = Readable.from("a").resume();
    await finished(whole);
    await finished(whole);
    await assert.rejects(finished(new PassThrough().destroy()), { code: "ERR_STREAM_PREMATURE_CLOSE" });
    await finished(new PassThrough().end("unread"), { readable: false });
  },

  async "streams are composed, and made of other things"() {
    assert.deepEqual(await Readable.from([1, 2]).pipe(compose(doubled, doubled)).toArray(), [4, 8]);
    assert.deepEqual(await Duplex.from(Promise.resolve("a")).toArray(), ["a"]);
    let text;
    await finished(Duplex.from(async (chunks) => void (text = await consumers.text(chunks))).end("b"));
    assert.equal(text, "b");
  },

  async "operators keep order, however many run at once"() {
    const numbers = () => Readable.from([9, 1, 5, 3]);
    assert.deepEqual(
      await numbers()
        .map((delay) => sleep(delay, delay), { concurrency: 3 })
        .toArray(),
      [9, 1, 5, 3],
    );
    assert.deepEqual(
      await numbers()
        .filter((n) => n > 1)
        .drop(1)
        .flatMap((n) => [n, -n])
        .take(3)
        .toArray(),
      [5, -5, 3],
    );
    assert.equal(await numbers().reduce((sum, n) => sum + n), 18);
    assert.deepEqual(
      [await numbers().find((n) => n < 4), await numbers().some((n) => n > 9), await numbers().every((n) => n > 0)],
      [1, false, true],
    );
    await assert.rejects(
      numbers().forEach(() => Promise.reject(new Error("no"))),
      /no/,
    );
  },

  async "consumers read everything"() {
    const source = () => Readable.from([...Buffer.from('["é"]')].map((byte) => Buffer.of(byte)));
    assert.deepEqual(await consumers.json(source()), ["é"]);
    assert.equal(String(await consumers.buffer(source())), '["é"]');
    assert.equal((await consumers.arrayBuffer(source())).byteLength, 6);
  },
});
