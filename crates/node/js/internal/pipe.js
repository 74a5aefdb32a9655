// A stream over a pipe, a terminal or a socket, which waits in the event loop and not in the system call.

const { Buffer } = require("buffer");
const { Watcher } = require("internal/loop");
const { checkCall, failedWith, hasFailed } = require("internal/outcome");
const { Duplex } = require("stream");

const fs = binding("fs");

/** All pipes read into this, and keep only as much as came. */
const scratch = new Uint8Array(65536);

/** @param {unknown} result */
const mustRetry = (result) => failedWith(result, "EAGAIN") || failedWith(result, "EINTR");

/** @param {number} errno @param {string} syscall */
const errorOf = (errno, syscall) => require("internal/system_error").callError(errno, syscall);

class Pipe extends Duplex {
  #reader;
  #writer;
  #isTwoWay;
  /** What is left of the chunk that is being written. @type {{ bytes: Uint8Array, done: (error?: Error) => void }} */
  #unwritten;

  /** @param {number} fd @param {{ readable: boolean, writable: boolean }} directions */
  constructor(fd, directions) {
    // Standard input does not read ahead, or it would start again after a pause, and keep the process running.
    super({ ...directions, allowHalfOpen: false, readableHighWaterMark: fd === 0 ? 0 : undefined });
    this.fd = fd;
    this.#isTwoWay = directions.readable && directions.writable;
    this.#reader = new Watcher(fd, "read", () => this.#readSome());
    this.#writer = new Watcher(fd, "write", () => this.#writeSome());
  }

  _read() {
    this.#reader.start();
  }

  /** Stops reading ahead until more is asked for. So a paused `process.stdin` lets the process end. */
  _stopReading() {
    this.#reader.stop();
    /** @type {any} */ (this)._readableState.reading = false;
  }

  #readSome() {
    const count = fs.read(this.fd, scratch, 0, scratch.length, -1);
    if (mustRetry(count)) return;
    this.#reader.stop();
    if (count > 0) this.push(Buffer.from(scratch.slice(0, count).buffer));
    else if (count === 0 || failedWith(count, "ECONNRESET")) this.#finishReading();
    else this.destroy(errorOf(count, "read"));
  }

  #finishReading() {
    this.push(null);
    // An empty stream ends though nobody reads it.
    this.read(0);
  }

  /** @param {Uint8Array} bytes @param {string} _encoding @param {(error?: Error) => void} done */
  _write(bytes, _encoding, done) {
    this.#unwritten = { bytes, done };
    this.#writeSome();
  }

  #writeSome() {
    const { bytes, done } = this.#unwritten;
    const result = fs.write(this.fd, bytes, 0, bytes.length, -1);
    const count = mustRetry(result) ? 0 : result;
    if (!hasFailed(count) && count < bytes.length) {
      this.#unwritten.bytes = bytes.subarray(count);
      this.#writer.start();
      return;
    }
    this.#writer.stop();
    this.#unwritten = undefined;
    done(hasFailed(count) ? errorOf(count, "write") : undefined);
  }

  /** @param {() => void} done */
  _final(done) {
    if (this.#isTwoWay) binding("child_process").endWriting(this.fd);
    done();
  }

  /** @param {Error | null} error @param {(error: Error | null) => void} done */
  _destroy(error, done) {
    this.#reader.stop();
    this.#writer.stop();
    // The next file to be opened would take the place of a standard stream that was closed.
    if (this.fd > 2) checkCall(fs.close(this.fd), "close");
    done(error);
  }

  ref() {
    this.#reader.isReferenced = true;
    return this;
  }

  unref() {
    this.#reader.isReferenced = false;
    return this;
  }
}

module.exports = Pipe;
