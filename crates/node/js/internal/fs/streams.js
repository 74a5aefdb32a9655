// `fs.ReadStream` and `fs.WriteStream`. They are functions, and not classes, because packages call them on their own objects.

const { Buffer } = require("buffer");
const { toDescriptor, toOptions, toPath } = require("internal/fs/arguments");
const { defineMembers, extend } = require("internal/util");
const { rangeError, validateInteger } = require("internal/validators");
const { Readable, Writable, finished } = require("stream");

/** @typedef {(error?: Error | null) => void} Done */

/** What opens, reads, writes and closes: `node:fs`, unless the options name something else. */
const kFs = Symbol("fs");
const kHandle = Symbol("handle");
const kFlush = Symbol("flush");

/**
 * Sets up what both kinds of stream have, and gives the options of the base class.
 * @param {any} stream @param {unknown} path @param {Record<string, any>} options @param {string} usualFlags
 * @returns {Record<string, any>}
 */
function initialize(stream, path, options, usualFlags) {
  stream[kFs] = options.fs ?? require("fs");
  if (options.fd === undefined || options.fd === null) {
    Object.assign(stream, { fd: null, path: toPath(path), flags: options.flags ?? usualFlags, mode: options.mode ?? 0o666 });
  } else {
    if (typeof options.fd === "object") stream[kHandle] = options.fd;
    stream.fd = toDescriptor(stream[kHandle]?.fd ?? options.fd);
  }
  if (options.start !== undefined) validateInteger(options.start, "start", 0);
  stream.start = stream.pos = options.start;
  return { ...options, autoDestroy: options.autoClose ?? true };
}

const common = {
  get pending() {
    return this.fd === null;
  },

  /** @param {Done} done */
  _construct(done) {
    if (this.fd !== null) return done();
    this[kFs].open(this.path, this.flags, this.mode, (/** @type {Error} */ error, /** @type {number} */ fd) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit("open", fd);
      this.emit("ready");
    });
  },

  /** @param {Error | null} error @param {Done} done */
  _destroy(error, done) {
    const { fd } = this;
    if (fd === null) return done(error);
    this.fd = null;
    const finish = (/** @type {Error} */ failure) => done(failure ?? error);
    if (this[kHandle]) this[kHandle].close().then(finish, finish);
    else if (this[kFlush]) this[kFs].fsync(fd, (/** @type {Error} */ failure) => this[kFs].close(fd, () => finish(failure)));
    else this[kFs].close(fd, finish);
  },
};

/** @this {any} @param {unknown} path @param {any} [given] @returns {any} */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const options = initialize(this, path, toOptions(given), "r");
  const end = options.end ?? Infinity;
  if (end !== Infinity) validateInteger(end, "end", 0);
  if (options.start > end) throw rangeError("start", `<= "end" (here: ${end})`, options.start);
  Object.assign(this, { end, bytesRead: 0 });
  Readable.call(this, { highWaterMark: 65536, ...options });
}
extend(ReadStream, Readable);
defineMembers(ReadStream.prototype, common);
defineMembers(ReadStream.prototype, {
  /** @param {number} wanted */
  _read(wanted) {
    const size = Math.min(wanted, this.end - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) return void this.push(null);
    const buffer = Buffer.allocUnsafeSlow(size);
    this[kFs].read(this.fd, buffer, 0, size, this.pos, (/** @type {Error} */ error, /** @type {number} */ count) => {
      if (error) return void this.destroy(error);
      this.bytesRead += count;
      if (this.pos !== undefined) this.pos += count;
      // A copy, so that a short chunk does not keep the whole buffer.
      this.push(count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
    });
  },

  /** @param {Done} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
});

/** @this {any} @param {unknown} path @param {any} [given] @returns {any} */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const options = initialize(this, path, toOptions(given), "w");
  Object.assign(this, { bytesWritten: 0, [kFlush]: options.flush });
  Writable.call(this, { ...options, decodeStrings: true, defaultEncoding: options.encoding ?? "utf8" });
}
extend(WriteStream, Writable);
defineMembers(WriteStream.prototype, common);
defineMembers(WriteStream.prototype, {
  /** @param {Uint8Array} bytes @param {string} encoding @param {Done} done */
  _write(bytes, encoding, done) {
    this[kFs].write(this.fd, bytes, 0, bytes.length, this.pos, (/** @type {Error} */ error, /** @type {number} */ count) => {
      if (error) return done(error);
      this.bytesWritten += count;
      if (this.pos !== undefined) this.pos += count;
      if (count < bytes.length && !this.destroyed) this._write(bytes.subarray(count), encoding, done);
      else done();
    });
  },

  /** @param {{ chunk: Uint8Array }[]} writes @param {Done} done */
  _writev(writes, done) {
    this._write(Buffer.concat(writes.map((write) => write.chunk)), "buffer", done);
  },

  /** @param {Done} [callback] */
  close(callback) {
    if (callback && this.closed) return require("internal/loop").nextTick(callback);
    if (callback) this.once("close", callback);
    this.once("finish", () => this.destroy());
    this.end();
  },
});

module.exports = { ReadStream, WriteStream };
