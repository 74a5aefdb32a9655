// The callback style of `node:fs`.

const { toDescriptor, toOptions } = require("internal/fs/arguments");
const operations = require("internal/fs/operations");
const { Watcher, defer } = require("internal/loop");

/** @typedef {(error: Error | null, ...results: any[]) => void} Callback */

/** Bad arguments are thrown at once, and only the system's errors go to the callback. @param {any} error */
const isMistake = (error) => /^ERR_(INVALID_|OUT_OF_RANGE)/.test(error?.code);

/** @param {any[]} values @returns {Callback} */
function takeCallback(values) {
  while (values.length > 0 && values.at(-1) === undefined) values.pop();
  const callback = values.pop();
  if (typeof callback !== "function") require("internal/validators").validateFunction(callback, "cb");
  return callback;
}

/** @param {() => unknown} work @param {Callback} callback @param {unknown} [buffer] Follows the result. */
function perform(work, callback, buffer) {
  try {
    const result = work();
    if (buffer !== undefined) defer(() => callback(null, result, buffer));
    else defer(() => (result === undefined ? callback(null) : callback(null, result)));
  } catch (error) {
    if (isMistake(error)) throw error;
    defer(() => callback(error));
  }
}

/** Waits in the event loop until a pipe or a terminal has something to read. @param {number} fd @param {() => void} work */
function whenReadable(fd, work) {
  if (binding("runtime").wait([toDescriptor(fd)], [], 0).length > 0) return work();
  const watcher = new Watcher(fd, "read", () => {
    watcher.stop();
    work();
  });
  watcher.start();
}

/** @param {Callback} callback @param {{ signal?: AbortSignal }} options */
function reportAbort(callback, { signal }) {
  if (signal?.aborted) defer(() => callback(require("internal/errors").abortedBy(signal)));
  return signal?.aborted;
}

/** Those that do more than pass on their arguments and their result. @type {Record<string, (values: any[], callback: Callback) => void>} */
const special = {
  read([fd, view, ...range], callback) {
    if (!ArrayBuffer.isView(view)) {
      range = [view ?? {}];
      view = view?.buffer ?? require("buffer").Buffer.alloc(16384);
    }
    whenReadable(fd, () => perform(() => operations.read(fd, view, ...range), callback, view));
  },
  readv: ([fd, views, position], callback) => perform(() => operations.readv(fd, views, position), callback, views),
  write: ([fd, data, ...range], callback) => perform(() => operations.write(fd, data, ...range), callback, data),
  writev: ([fd, views, position], callback) => perform(() => operations.writev(fd, views, position), callback, views),
  cp([source, destination, options], callback) {
    require("internal/fs/copy").copy(source, destination, options).then(() => defer(() => callback(null)), (error) => defer(() => callback(error)));
  },
};

/** Where the options are among the arguments, for those that can be aborted. @type {Record<string, number>} */
const ABORTABLE = { readFile: 1, writeFile: 2, appendFile: 2 };

/** Calls an operation with the arguments of its callback form. @param {string} name @param {any[]} values */
module.exports = function callWithCallback(name, values) {
  const callback = name === "close" && values[1] === undefined ? throwIfFailed : takeCallback(values);
  if (name in ABORTABLE && reportAbort(callback, toOptions(values[ABORTABLE[name]]))) return;
  if (name in special) special[name](values, callback);
  else perform(() => /** @type {any} */ (operations)[name](...values), callback);
};

/** @param {Error | null} error */
function throwIfFailed(error) {
  if (error) throw error;
}
