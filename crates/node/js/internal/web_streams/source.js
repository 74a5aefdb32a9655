// The inside of a `ReadableStream`, and the controller through which its underlying source fills it.

const Queue = require("internal/queue");
const { unsupported } = require("internal/util");
const { validateOneOf } = require("internal/validators");
const { MeasuredQueue, hook, ignore, quietPromise, stateError } = require("internal/web_streams/support");

class Source {
  /** @type {"readable" | "closed" | "errored"} */
  status = "readable";
  /** @type {unknown} */
  error;
  isLocked = false;
  /** Whether the source has closed, though chunks may still be queued. */
  isClosing = false;
  /** Settles when `status` changes. */
  ended = quietPromise();
  /** The reads that wait for a chunk. @type {Queue<PromiseWithResolvers<any>>} */
  reads = new Queue();
  /** Whether `start` or `pull` is running. */
  #isBusy = true;
  #wantsAnotherPull = true;
  #pull;
  #cancel;

  /** @param {any} underlying @param {any} strategy */
  constructor(underlying, strategy) {
    validateOneOf(underlying.type, "source.type", [undefined, "bytes"]);
    if (underlying.autoAllocateChunkSize !== undefined) unsupported("autoAllocateChunkSize for web streams")();
    const isBytes = underlying.type === "bytes";
    this.queue = isBytes ? new MeasuredQueue(strategy, 0, (chunk) => chunk.byteLength) : new MeasuredQueue(strategy, 1);
    this.controller = new ReadableStreamDefaultController(this);
    this.#pull = hook(underlying, "pull");
    this.#cancel = hook(underlying, "cancel");
    this.#waitFor(Promise.resolve(underlying.start?.(this.controller)));
  }

  get isOpen() {
    return this.status === "readable" && !this.isClosing;
  }

  get wantsChunk() {
    return this.isOpen && (this.reads.length > 0 || this.queue.room > 0);
  }

  /** @param {Promise<unknown>} work */
  #waitFor(work) {
    work.then(
      () => {
        this.#isBusy = false;
        if (this.#wantsAnotherPull) this.#pullIfWanted();
      },
      (error) => this.fail(error),
    );
  }

  #pullIfWanted() {
    if (!this.wantsChunk) return;
    this.#wantsAnotherPull = this.#isBusy;
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#waitFor(this.#pull(this.controller));
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    try {
      if (this.reads.length > 0) this.reads.shift().resolve({ value: chunk, done: false });
      else this.queue.push(chunk);
    } catch (error) {
      this.fail(error);
      throw error;
    }
    this.#pullIfWanted();
  }

  close() {
    this.isClosing = true;
    if (this.status !== "readable" || this.queue.length > 0) return;
    this.status = "closed";
    this.ended.resolve(undefined);
    for (const read of this.reads.takeAll()) read.resolve({ value: undefined, done: true });
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.status !== "readable") return;
    this.status = "errored";
    this.error = error;
    this.queue.clear();
    this.ended.reject(error);
    for (const read of this.reads.takeAll()) read.reject(error);
  }

  /** @returns {Promise<{ value: any, done: boolean }>} */
  read() {
    if (this.status === "errored") return Promise.reject(this.error);
    if (this.status === "closed") return Promise.resolve({ value: undefined, done: true });
    const read = Promise.withResolvers();
    if (this.queue.length > 0) read.resolve({ value: this.queue.shift(), done: false });
    else this.reads.push(read);
    if (this.isClosing) this.close();
    else this.#pullIfWanted();
    return read.promise;
  }

  /** @param {unknown} reason @returns {Promise<void>} */
  cancel(reason) {
    if (this.status !== "readable") return this.ended.promise.then(ignore);
    this.queue.clear();
    this.close();
    return this.#cancel(reason).then(ignore);
  }
}

class ReadableStreamDefaultController {
  #source;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
  }

  /** @returns {number | null} */
  get desiredSize() {
    return { readable: this.#source.queue.room, closed: 0, errored: null }[this.#source.status];
  }

  /** No reader brings its own buffer. @returns {null} */
  get byobRequest() {
    return null;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk) {
    if (!this.#source.isOpen) throw stateError("Controller is already closed");
    this.#source.enqueue(chunk);
  }

  close() {
    if (!this.#source.isOpen) throw stateError("Controller is already closed");
    this.#source.close();
  }

  /** @param {unknown} [error] */
  error(error) {
    this.#source.fail(error);
  }
}

module.exports = { Source, ReadableStreamDefaultController };
