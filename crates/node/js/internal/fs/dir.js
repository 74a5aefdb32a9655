// `Dir`, which `fs.opendir` gives. The folder is read whole when it is opened.

const { readdir } = require("internal/fs/names");
const { defer } = require("internal/loop");

/** @typedef {(error: Error | null, result?: any) => void} Callback */

/** Gives a promise of what `work` gives, or hands that to the callback. @param {() => any} work @param {Callback} [callback] */
function later(work, callback) {
  const promise = new Promise((resolve) => resolve(work()));
  if (callback === undefined) return promise;
  promise.then(
    (result) => defer(() => callback(null, result)),
    (error) => defer(() => callback(error)),
  );
}

class Dir {
  #path;
  /** Last first. Nothing, once it is closed. */
  #entries;

  /** @param {string} path @param {unknown[]} entries */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.reverse();
  }

  get path() {
    return this.#path;
  }

  readSync() {
    if (this.#entries === undefined) throw new (require("internal/system_codes").ERR_DIR_CLOSED)();
    return this.#entries.pop() ?? null;
  }

  closeSync() {
    this.readSync();
    this.#entries = undefined;
  }

  /** @param {Callback} [callback] */
  read(callback) {
    return later(() => this.readSync(), callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry = this.readSync(); entry !== null; entry = this.readSync()) yield entry;
    } finally {
      this[Symbol.dispose]();
    }
  }

  [Symbol.dispose]() {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose]() {
    this[Symbol.dispose]();
  }
}

/** @param {string} path @param {object} options */
const open = (path, options) => new Dir(path, readdir(path, { ...options, withFileTypes: true }));

module.exports = { Dir, open };
