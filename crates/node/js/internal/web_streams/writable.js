// `WritableStream`, with its writer and controller.

const Queue = require("internal/queue");
const { typeError } = require("internal/validators");
const support = require("internal/web_streams/support");

const { MeasuredQueue, hook, ignore, kState, quietPromise, quietRejection, stateError } = support;

/** The inside of a `WritableStream`. It calls one method of the underlying sink at a time. */
class Sink {
  /** It is "erroring" while the call in progress ends. @type {"writable" | "erroring" | "errored" | "closed"} */
  status = "writable";
  /** @type {unknown} */
  error;
  isLocked = false;
  ended = quietPromise();
  /** Pending while the queue is full. */
  ready = quietPromise();
  aborter = new AbortController();
  /** One for each chunk in the queue. @type {Queue<PromiseWithResolvers<void>>} */
  #writes = new Queue();
  /** @type {PromiseWithResolvers<void> | undefined} */
  #closing;
  /** @type {PromiseWithResolvers<void> | undefined} */
  #aborting;
  #isBusy = true;
  #isFull = true;
  #hooks;

  /** @param {any} underlying @param {any} strategy */
  constructor(underlying, strategy) {
    this.queue = new MeasuredQueue(strategy, 1);
    this.controller = new WritableStreamDefaultController(this);
    this.#hooks = {
      write: hook(underlying, "write"),
      close: hook(underlying, "close"),
      abort: hook(underlying, "abort"),
    };
    this.#updateReady();
    this.#waitFor(Promise.resolve(underlying.start?.(this.controller)), ignore, ignore);
  }

  #updateReady() {
    const isFull = this.queue.room <= 0 && !this.#closing;
    if (this.status !== "writable" || isFull === this.#isFull) return;
    this.#isFull = isFull;
    if (isFull) this.ready = quietPromise();
    else this.ready.resolve(undefined);
  }

  /** @param {Promise<unknown>} call @param {() => void} onSuccess @param {(error: unknown) => void} onFailure */
  #waitFor(call, onSuccess, onFailure) {
    this.#isBusy = true;
    call
      .then(onSuccess, (error) => {
        onFailure(error);
        this.fail(error);
      })
      .then(() => {
        this.#isBusy = false;
        this.#advance();
      });
  }

  #advance() {
    if (this.#isBusy) return;
    if (this.status === "erroring") return this.#finishErroring();
    if (this.status !== "writable") return;
    if (this.queue.length > 0) {
      const write = this.#writes.shift();
      const onWritten = () => {
        this.queue.shift();
        write.resolve();
        this.#updateReady();
      };
      this.#isBusy = true;
      this.#waitFor(this.#hooks.write(this.queue.first(), this.controller), onWritten, write.reject);
    } else if (this.#closing) {
      const onClosed = () => {
        this.status = "closed";
        for (const pending of [this.#closing, this.#aborting, this.ended]) pending?.resolve(undefined);
      };
      this.#isBusy = true;
      this.#waitFor(this.#hooks.close(), onClosed, this.#closing.reject);
    }
  }

  #finishErroring() {
    this.status = "errored";
    this.queue.clear();
    for (const pending of [...this.#writes.takeAll(), this.#closing, this.ended]) pending?.reject(this.error);
    this.#aborting?.resolve(this.#hooks.abort(this.error).then(ignore));
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.status !== "writable") return;
    this.status = "erroring";
    this.error = error;
    this.ready.reject(error);
    this.ready = quietRejection(error);
    this.#advance();
  }

  /** @param {unknown} chunk @returns {Promise<void>} */
  write(chunk) {
    if (this.status.startsWith("error")) return Promise.reject(this.error);
    if (this.#closing) return Promise.reject(stateError("WritableStream is closed"));
    try {
      this.queue.push(chunk);
    } catch (error) {
      this.fail(error);
      return Promise.reject(error);
    }
    const write = Promise.withResolvers();
    this.#writes.push(write);
    this.#updateReady();
    this.#advance();
    return write.promise;
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.#closing || this.status === "errored") return Promise.reject(stateError("WritableStream is closed"));
    this.#closing = Promise.withResolvers();
    this.#updateReady();
    this.#advance();
    return this.#closing.promise;
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  abort(reason) {
    if (this.status !== "writable") return this.#aborting?.promise ?? Promise.resolve();
    this.#aborting = Promise.withResolvers();
    this.aborter.abort(reason);
    this.fail(reason);
    return this.#aborting.promise;
  }
}

class WritableStreamDefaultController {
  #sink;

  /** @param {Sink} sink */
  constructor(sink) {
    this.#sink = sink;
  }

  /** @returns {any} */
  get signal() {
    return this.#sink.aborter.signal;
  }

  /** @param {unknown} [error] */
  error(error) {
    this.#sink.fail(error);
  }
}

const released = () => stateError("Writer is not bound to a WritableStream");

class WritableStreamDefaultWriter {
  /** Until the lock is released. @type {Sink | undefined} */
  #sink;
  #closed = quietPromise();

  /** @param {WritableStream} stream */
  constructor(stream) {
    if (!(stream instanceof WritableStream)) throw typeError("stream", "WritableStream", stream);
    if (stream.locked) throw stateError("WritableStream is locked");
    this.#sink = stream[kState];
    this.#sink.isLocked = true;
    this.#sink.ended.promise.then(this.#closed.resolve, this.#closed.reject);
  }

  get closed() {
    return this.#closed.promise;
  }

  get ready() {
    return (this.#sink?.ready ?? this.#closed).promise;
  }

  get desiredSize() {
    if (this.#sink === undefined) throw released();
    return { writable: this.#sink.queue.room, closed: 0 }[this.#sink.status] ?? null;
  }

  /** @param {unknown} [chunk] */
  write(chunk) {
    return this.#sink?.write(chunk) ?? Promise.reject(released());
  }

  close() {
    return this.#sink?.close() ?? Promise.reject(released());
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    return this.#sink?.abort(reason) ?? Promise.reject(released());
  }

  releaseLock() {
    if (this.#sink === undefined) return;
    this.#sink.isLocked = false;
    this.#sink = undefined;
    this.#closed.reject(released());
    this.#closed = quietRejection(released());
  }
}

class WritableStream {
  /** @param {any} [underlying] @param {any} [strategy] */
  constructor(underlying = {}, strategy = undefined) {
    Object.defineProperty(this, kState, { value: new Sink(underlying, strategy) });
  }

  /** @returns {boolean} */
  get locked() {
    return this[kState].isLocked;
  }

  get [Symbol.toStringTag]() {
    return "WritableStream";
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }

  async close() {
    if (this.locked) throw stateError("WritableStream is locked");
    await this[kState].close();
  }

  /** @param {unknown} [reason] */
  async abort(reason) {
    if (this.locked) throw stateError("WritableStream is locked");
    await this[kState].abort(reason);
  }
}

module.exports = { WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController };
