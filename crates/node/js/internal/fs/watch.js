// Watching files, by looking at them from time to time.

const EventEmitter = require("events");
const { toOptions, toPathString, encodeName } = require("internal/fs/arguments");
const fs = require("internal/fs/operations");
const { fields, takeStats } = require("internal/fs/stats");
const { validateFunction } = require("internal/validators");
const path = require("path");
const { setInterval } = require("timers");

/** In milliseconds. */
const WATCH_INTERVAL = 100;
const WATCH_FILE_INTERVAL = 5007;

/** A file that cannot be examined has all zeros. @param {string} file @param {{ bigint?: boolean }} [options] */
function examine(file, options) {
  if (binding("fs").stat(file, true, fields) !== undefined) fields.fill(0);
  return takeStats(options);
}

/** @param {any} a @param {any} b */
const differ = (a, b) => a.mtimeMs !== b.mtimeMs || a.ctimeMs !== b.ctimeMs || a.size !== b.size || a.ino !== b.ino;

class Poller extends EventEmitter {
  #timer;

  /** @param {() => void} look @param {number} interval @param {boolean} [persistent] */
  constructor(look, interval, persistent) {
    super();
    this.#timer = setInterval(look, interval);
    if (persistent === false) this.unref();
  }

  ref() {
    this.#timer.ref();
    return this;
  }

  unref() {
    this.#timer.unref();
    return this;
  }

  get isClosed() {
    return this.#timer._destroyed;
  }

  close() {
    if (this.isClosed) return;
    this.#timer.close();
    require("internal/loop").nextTick(() => this.emit("close"));
  }
}

/** The state of a file, or of each file in a folder, by name. @param {string} target @param {boolean} recursive */
function survey(target, recursive) {
  const stats = examine(target);
  if (!stats.isDirectory()) return new Map(stats.nlink === 0 ? [] : [[path.basename(target), stats]]);
  return new Map(fs.readdir(target, { recursive }).map((name) => [name, examine(path.join(target, name))]));
}

/** @param {unknown} file @param {any} [options] @param {(type: string, name: string) => void} [listener] */
function watch(file, options, listener) {
  if (typeof options === "function") listener = options;
  const { persistent, recursive, encoding, signal } = toOptions(options);
  const target = toPathString(file, "filename");
  fs.stat(target);
  let known = survey(target, recursive);
  const watcher = new Poller(look, WATCH_INTERVAL, persistent);
  function look() {
    const earlier = known;
    try {
      known = survey(target, recursive);
    } catch (error) {
      // A folder that vanished during the look is missing from the next one.
      if (error.code !== "ENOENT") watcher.emit("error", error);
      return;
    }
    for (const name of new Set([...earlier.keys(), ...known.keys()])) {
      const before = earlier.get(name);
      const after = known.get(name);
      const type = before?.ino !== after?.ino ? "rename" : differ(before, after) && !after.isDirectory() ? "change" : "";
      if (type && !watcher.isClosed) watcher.emit("change", type, encodeName(name, encoding));
    }
  }
  if (listener) watcher.on("change", listener);
  if (signal?.aborted) watcher.close();
  signal?.addEventListener("abort", () => watcher.close(), { once: true });
  return watcher;
}

/** @type {Map<string, Poller>} */
const watchedFiles = new Map();

/** @param {unknown} file @param {any} options @param {(current: any, previous: any) => void} [listener] */
function watchFile(file, options, listener) {
  if (typeof options === "function") listener = options;
  validateFunction(listener, "listener");
  const settings = toOptions(options);
  const target = path.resolve(toPathString(file));
  if (!watchedFiles.has(target)) {
    let known = examine(target, settings);
    const look = () => {
      const earlier = known;
      known = examine(target, settings);
      if (differ(earlier, known)) watchedFiles.get(target).emit("change", known, earlier);
    };
    watchedFiles.set(target, new Poller(look, settings.interval ?? WATCH_FILE_INTERVAL, settings.persistent));
  }
  return watchedFiles.get(target).on("change", listener);
}

/** @param {unknown} file @param {(...values: any[]) => void} [listener] */
function unwatchFile(file, listener) {
  const target = path.resolve(toPathString(file));
  const watcher = watchedFiles.get(target);
  if (listener) watcher?.off("change", listener);
  if (listener && watcher?.listenerCount("change") > 0) return;
  watcher?.close();
  watchedFiles.delete(target);
}

const promises = {
  /** @param {unknown} file @param {any} [options] */
  async *watch(file, options) {
    const watcher = watch(file, options);
    try {
      const changes = require("internal/events/helpers").on(watcher, "change", { signal: options?.signal });
      for await (const [eventType, filename] of changes) yield { eventType, filename };
    } finally {
      watcher.close();
    }
  },
};

module.exports = { watch, watchFile, unwatchFile, promises };
