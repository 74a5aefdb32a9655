// `TransformStream`, and the two that code text.

const { ReadableStream } = require("internal/web_streams/readable");
const { hook, kState, stateError } = require("internal/web_streams/support");
const { WritableStream } = require("internal/web_streams/writable");

class TransformStream {
  #readable;
  #writable;

  /** @param {any} [transformer] @param {any} [writableStrategy] @param {any} [readableStrategy] */
  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    const transform = transformer.transform
      ? hook(transformer, "transform")
      : async (/** @type {unknown} */ chunk) => controller.enqueue(chunk);
    const flush = hook(transformer, "flush");
    const cancel = hook(transformer, "cancel");
    const started = Promise.withResolvers();
    /** Pending while the output is not wanted. */
    let demand = Promise.withResolvers();

    /** @param {unknown} error */
    function stopInput(error) {
      sink.fail(error);
      demand.resolve(undefined);
    }

    /** @param {unknown} error @returns {never} */
    function failBothSides(error) {
      controller.error(error);
      throw error;
    }

    const controller = {
      get desiredSize() {
        return source.controller.desiredSize;
      },
      /** @param {unknown} chunk */
      enqueue(chunk) {
        if (!source.isOpen) throw stateError("Unable to enqueue");
        source.enqueue(chunk);
        if (source.wantsChunk) return;
        demand.resolve(undefined);
        demand = Promise.withResolvers();
      },
      /** @param {unknown} error */
      error(error) {
        source.fail(error);
        stopInput(error);
      },
      terminate() {
        source.close();
        stopInput(stateError("TransformStream has been terminated"));
      },
    };

    const input = {
      start: () => started.promise,
      /** @param {unknown} chunk */
      async write(chunk) {
        await demand.promise;
        if (sink.status !== "writable") throw sink.error;
        await transform(chunk, controller).catch(failBothSides);
      },
      close: () => flush(controller).then(() => source.close(), failBothSides),
      abort: (/** @type {unknown} */ reason) => cancel(reason).then(() => source.fail(reason), failBothSides),
    };
    const output = {
      start: () => started.promise,
      pull: () => demand.resolve(undefined),
      cancel: (/** @type {unknown} */ reason) => cancel(reason).then(() => stopInput(reason), failBothSides),
    };
    this.#writable = new WritableStream(input, writableStrategy);
    this.#readable = new ReadableStream(output, {
      highWaterMark: readableStrategy?.highWaterMark ?? 0,
      size: readableStrategy?.size,
    });
    const sink = this.#writable[kState];
    const source = this.#readable[kState];
    started.resolve(transformer.start?.(controller));
  }

  get readable() {
    return this.#readable;
  }

  get writable() {
    return this.#writable;
  }

  get [Symbol.toStringTag]() {
    return "TransformStream";
  }
}

/** @param {any} controller @param {string | Uint8Array} output */
function enqueueUnlessEmpty(controller, output) {
  if (output.length > 0) controller.enqueue(output);
}

class TextEncoderStream extends TransformStream {
  encoding = "utf-8";

  constructor() {
    const encoder = new TextEncoder();
    // The first half of a surrogate pair waits for the second.
    let held = "";
    super({
      transform(/** @type {unknown} */ chunk, /** @type {any} */ controller) {
        const text = `${held}${chunk}`;
        held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
        enqueueUnlessEmpty(controller, encoder.encode(text.slice(0, text.length - held.length)));
      },
      flush: (/** @type {any} */ controller) => enqueueUnlessEmpty(controller, encoder.encode(held)),
    });
  }
}

class TextDecoderStream extends TransformStream {
  /** @param {string} [label] @param {object} [options] */
  constructor(label, options) {
    const decoder = new TextDecoder(label, options);
    super({
      transform(/** @type {unknown} */ chunk, /** @type {any} */ controller) {
        enqueueUnlessEmpty(controller, decoder.decode(chunk, { stream: true }));
      },
      flush: (/** @type {any} */ controller) => enqueueUnlessEmpty(controller, decoder.decode()),
    });
    this.encoding = decoder.encoding;
    this.fatal = decoder.fatal;
    this.ignoreBOM = decoder.ignoreBOM;
  }
}

module.exports = { TransformStream, TextEncoderStream, TextDecoderStream };
