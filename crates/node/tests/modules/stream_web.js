const assert = require("node:assert/strict");
const { PassThrough, Readable, Writable } = require("node:stream");
const { text } = require("node:stream/consumers");
const { pipeline } = require("node:stream/promises");
const web = require("node:stream/web");
const { setImmediate: nextTurn } = require("node:timers/promises");

const { ReadableStream, TextDecoderStream, TextEncoderStream, TransformStream, WritableStream } = web;

async function all(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

function counter(log = []) {
  let count = 0;
  const source = {
    pull: (controller) => controller.enqueue((log.pulled = ++count)),
    cancel: (reason) => log.push(reason),
  };
  return new ReadableStream(source, new web.CountQueuingStrategy({ highWaterMark: 2 }));
}

assert.equal(globalThis.ReadableStream, ReadableStream);

require("../support/suite.js")({
  async "a source is pulled up to its mark, and one reader holds it at a time"() {
    const log = [];
    const stream = counter(log);
    await nextTurn();
    assert.equal(log.pulled, 2);
    const reader = stream.getReader();
    assert.throws(() => stream.getReader(), { name: "TypeError", code: "ERR_INVALID_STATE" });
    assert.deepEqual({ ...(await reader.read()) }, { value: 1, done: false });
    await reader.cancel("enough");
    assert.deepEqual([log[0], (await reader.read()).done, await reader.closed], ["enough", true, undefined]);
    reader.releaseLock();
    await assert.rejects(reader.read(), TypeError);
  },

  async "a sink gets one chunk at a time, and then closes or aborts"() {
    const log = [];
    const sink = {
      write: (chunk) => nextTurn(log.push(chunk)),
      close: () => log.push("close"),
      abort: (reason) => log.push(reason),
    };
    const writer = new WritableStream(sink).getWriter();
    writer.write(1);
    writer.write(2);
    assert.equal(writer.desiredSize, -1);
    await writer.ready;
    await writer.close();
    const aborted = new WritableStream(sink).getWriter();
    await aborted.abort("stop");
    await assert.rejects(aborted.write(3), (reason) => reason === "stop");
    assert.deepEqual(log, [1, 2, "close", "stop"]);
  },

  async "chunks pass through transforms, and tee gives them twice"() {
    const shout = new TransformStream({
      transform: (chunk, out) => out.enqueue(chunk.toUpperCase()),
      flush: (out) => out.enqueue("!"),
    });
    const stream = ReadableStream.from(["é\ud83d", "\ude00", "a"])
      .pipeThrough(new TextEncoderStream())
      .pipeThrough(new TextDecoderStream());
    const branches = stream.pipeThrough(shout).tee();
    assert.deepEqual(await Promise.all(branches.map(all)), Array(2).fill(["É", "😀", "A", "!"]));
  },

  async "a failure travels both ways along a pipe, and a signal stops it"() {
    const log = [];
    await assert.rejects(
      counter(log)
        .pipeThrough(new TransformStream())
        .pipeTo(new WritableStream({ write: () => Promise.reject(7) })),
    );
    await nextTurn();
    const broken = new ReadableStream({ pull: (controller) => controller.error(8) });
    await assert.rejects(broken.pipeTo(new WritableStream({ abort: (reason) => log.push(reason) })));
    assert.deepEqual([...log], [7, 8]);
    const controller = new AbortController();
    const piping = new ReadableStream().pipeTo(new WritableStream(), { signal: controller.signal });
    await nextTurn();
    controller.abort();
    await assert.rejects(piping, { name: "AbortError" });
  },

  async "web streams and node's are converted, and share a pipeline"() {
    const output = new PassThrough();
    const piping = Readable.toWeb(Readable.from(["a", "b"])).pipeTo(Writable.toWeb(output));
    assert.equal(await text(Readable.fromWeb(Readable.toWeb(output))), "ab");
    await piping;
    const chunks = [];
    await pipeline(
      ReadableStream.from(["c"]),
      new TransformStream(),
      new WritableStream({ write: (chunk) => chunks.push(chunk) }),
    );
    assert.deepEqual(chunks, ["c"]);
  },
});
