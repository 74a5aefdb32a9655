// `node:async_hooks`: `AsyncLocalStorage` and `AsyncResource`. There are no hooks.
//
// The context is a map from storages to their stores, which is never changed once made. A callback is tied to the
// context in which it was scheduled.

const { setBinder } = require("internal/loop");
const { unsupported } = require("internal/util");
const { validateFunction, validateString } = require("internal/validators");

/** @typedef {ReadonlyMap<AsyncLocalStorage, unknown> | undefined} AsyncContext */

/** @type {{ current: () => AsyncContext, enter: (context: AsyncContext) => void }} */
const { current, enter } = binding("async_context");

/** @param {AsyncContext} context @param {Function} callback @param {unknown} receiver @param {unknown[]} values */
function runIn(context, callback, receiver, values) {
  const outer = current();
  enter(context);
  try {
    return callback.apply(receiver, values);
  } finally {
    enter(outer);
  }
}

/** @param {Function} callback */
function bindToCurrent(callback) {
  const context = current();
  return function (/** @type {unknown[]} */ ...values) {
    return runIn(context, callback, this, values);
  };
}

class AsyncLocalStorage {
  #defaultValue;

  /** @param {{ defaultValue?: unknown, name?: string }} [options] */
  constructor(options) {
    this.#defaultValue = options?.defaultValue;
    this.name = options?.name ?? "";
    setBinder(bindToCurrent);
  }

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    return bindToCurrent((/** @type {Function} */ callback, /** @type {unknown[]} */ ...values) => callback(...values));
  }

  getStore() {
    const context = current();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  /** @param {unknown} store @param {Function} callback @param {unknown[]} values */
  run(store, callback, ...values) {
    return runIn(new Map(current()).set(this, store), callback, undefined, values);
  }

  /** @param {Function} callback @param {unknown[]} values */
  exit(callback, ...values) {
    return this.run(undefined, callback, ...values);
  }

  /** @param {unknown} store */
  enterWith(store) {
    enter(new Map(current()).set(this, store));
  }

  disable() {
    const context = new Map(current());
    context.delete(this);
    enter(context);
  }
}

/** The program itself has the first id. */
let lastId = 1;
/** The resource whose `runInAsyncScope` is running. @type {AsyncResource | undefined} */
let running;

class AsyncResource {
  #context = current();
  #id = ++lastId;
  #triggerId;

  /** @param {string} type @param {number | { triggerAsyncId?: number }} [options] */
  constructor(type, options) {
    validateString(type, "type");
    this.#triggerId = (typeof options === "number" ? options : options?.triggerAsyncId) ?? executionAsyncId();
  }

  /** @param {Function} callback @param {string} [type] @param {unknown} [receiver] */
  static bind(callback, type, receiver) {
    validateFunction(callback, "fn");
    return new AsyncResource(type || callback.name || "bound-anonymous-fn").bind(callback, receiver);
  }

  /** @param {Function} callback @param {unknown} [receiver] @param {unknown[]} values */
  runInAsyncScope(callback, receiver, ...values) {
    const outer = running;
    running = this;
    try {
      return runIn(this.#context, callback, receiver, values);
    } finally {
      running = outer;
    }
  }

  /** @param {Function} callback @param {unknown} [receiver] */
  bind(callback, receiver) {
    validateFunction(callback, "fn");
    const resource = this;
    function bound(/** @type {unknown[]} */ ...values) {
      return resource.runInAsyncScope(callback, receiver === undefined ? this : receiver, ...values);
    }
    return Object.defineProperty(bound, "length", { value: callback.length });
  }

  /** Only hooks would hear of it. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return this.#triggerId;
  }
}

/** @returns {number} */
function executionAsyncId() {
  return running?.asyncId() ?? 1;
}

const programResource = {};

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId,
  triggerAsyncId: () => running?.triggerAsyncId() ?? 0,
  executionAsyncResource: () => running ?? programResource,
  createHook: unsupported("async_hooks.createHook"),
};
