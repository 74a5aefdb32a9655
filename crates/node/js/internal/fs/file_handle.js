// `FileHandle`, which `fsPromises.open` gives.

const EventEmitter = require("events");
const { promised } = require("internal/fs/promised");
const promises = require("fs/promises");

/** The methods that only put the descriptor before their arguments, and the operation of each. */
const FORWARDED = {
  chmod: "fchmod",
  chown: "fchown",
  datasync: "fdatasync",
  readFile: "readFile",
  stat: "fstat",
  sync: "fsync",
  truncate: "ftruncate",
  utimes: "futimes",
};

class FileHandle extends EventEmitter {
  #fd;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  /** @param {string} syscall */
  #descriptor(syscall) {
    if (this.#fd < 0) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall });
    return this.#fd;
  }

  /** @param {string} name @param {unknown[]} values */
  async #call(name, values) {
    return promised(name, [this.#descriptor(name), ...values]);
  }

  /** @param {any} [buffer] A view, or the options. @param {unknown[]} range */
  async read(buffer, ...range) {
    if (!ArrayBuffer.isView(buffer)) {
      range = [buffer ?? {}];
      buffer = buffer?.buffer ?? require("buffer").Buffer.alloc(16384);
    }
    return { __proto__: /** @type {null} */ (null), bytesRead: await this.#call("read", [buffer, ...range]), buffer };
  }

  /** @param {unknown} buffer @param {unknown[]} range */
  async write(buffer, ...range) {
    return { __proto__: /** @type {null} */ (null), bytesWritten: await this.#call("write", [buffer, ...range]), buffer };
  }

  /** @param {unknown} buffers @param {number} [position] */
  async readv(buffers, position) {
    return { bytesRead: await this.#call("readv", [buffers, position]), buffers };
  }

  /** @param {unknown} buffers @param {number} [position] */
  async writev(buffers, position) {
    return { bytesWritten: await this.#call("writev", [buffers, position]), buffers };
  }

  /** @param {unknown} data @param {unknown} [options] */
  async writeFile(data, options) {
    await promises.writeFile(this.#descriptor("writeFile"), data, options);
  }

  /** @param {unknown} data @param {unknown} [options] */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return require("fs").createReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return require("fs").createWriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require("readline").createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  async close() {
    if (this.#fd < 0) return;
    const closing = this.#call("close", []);
    this.#fd = -1;
    this.emit("close");
    await closing;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  static {
    for (const [method, operation] of Object.entries(FORWARDED)) {
      /** @type {any} */ (this.prototype)[method] = /** @this {FileHandle} */ function (/** @type {unknown[]} */ ...values) {
        return this.#call(operation, values);
      };
    }
  }
}

module.exports = FileHandle;
