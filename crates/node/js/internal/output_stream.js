// A stream whose writes are complete when they return: standard output and standard error.

const { Buffer } = require("buffer");
const { writeNow } = require("internal/stdio");
const { Writable } = require("stream");

class OutputStream extends Writable {
  _isStdio = true;

  /** @param {number} fd */
  constructor(fd) {
    // As in node, these streams outlive an error.
    super({ decodeStrings: false, autoDestroy: false });
    this.fd = fd;
  }

  /** @param {string | Uint8Array} chunk @param {string} encoding @param {(error?: Error) => void} done */
  _write(chunk, encoding, done) {
    try {
      writeNow(this.fd, typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk);
    } catch (error) {
      done(error);
      return;
    }
    done();
  }

  /** @param {Error | null} error @param {(error: Error | null) => void} done */
  _destroy(error, done) {
    done(error);
    /** @type {any} */ (this)._undestroy();
  }

  /** @param {() => void} done */
  _final(done) {
    done();
    // Whoever waits for the end of a pipeline into this stream waits for it to close.
    this.once("finish", () => this.destroy());
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }
}

module.exports = OutputStream;
