// Small tools that the built-in modules share.

const kEmptyObject = /** @type {any} */ (Object.freeze(Object.create(null)));
const customInspect = Symbol.for("nodejs.util.inspect.custom");
/** The property of a function that holds its promise form. */
const customPromisify = Symbol.for("nodejs.util.promisify.custom");
/** The property of a function that names the results of its callback, which `promisify` gathers in an object. */
const customPromisifyArgs = Symbol("customPromisifyArgs");

/**
 * A function that calls `callback` the first time, and then does nothing.
 * @param {Function} callback
 * @returns {(...values: any[]) => any}
 */
function once(callback) {
  let wasCalled = false;
  return function (...values) {
    if (wasCalled) return undefined;
    wasCalled = true;
    return callback.apply(this, values);
  };
}

/**
 * Defines a property whose value is made when it is first read.
 * @param {object} target @param {PropertyKey} name @param {() => unknown} make @param {boolean} [enumerable]
 */
function defineLazy(target, name, make, enumerable = true) {
  /** @param {object} holder @param {unknown} value */
  function store(holder, value) {
    Reflect.defineProperty(holder, name, { value, writable: true, enumerable, configurable: true });
    return value;
  }
  Object.defineProperty(target, name, {
    enumerable,
    configurable: true,
    get: () => store(target, make()),
    set(value) {
      store(this, value);
    },
  });
}

/**
 * Gives `target` functions that load their module when they are first called. Unlike lazy properties, they stay
 * unloaded when the module is imported, which reads all its properties.
 * @param {any} target @param {string[]} names @param {() => any} load
 */
function forwardLazily(target, names, load) {
  for (const name of names) {
    /** @type {Function | undefined} */
    let loaded;
    target[name] = {
      [name](/** @type {any[]} */ ...values) {
        return (loaded ??= load()[name]).apply(this, values);
      },
    }[name];
  }
}

/** Makes one constructor function extend another, statics included. @param {Function} Child @param {Function} Parent */
function extend(Child, Parent) {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  Object.setPrototypeOf(Child, Parent);
}

/**
 * Copies methods and accessors. The methods are enumerable, as node's are: packages mix them in with `for...in`.
 * @param {object} target @param {Record<PropertyKey, any> & ThisType<any>} members
 */
function defineMembers(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    descriptor.enumerable = "value" in descriptor;
    Object.defineProperty(target, key, descriptor);
  }
}

/** The codes of the deprecations that have been warned of. @type {Set<string>} */
const warnedCodes = new Set();

/**
 * Wraps a function or a class so that its first use gives a warning.
 * @param {Function} original @param {string} message @param {string} [code]
 * @returns {any}
 */
function deprecate(original, message, code) {
  if (code !== undefined) require("internal/validators").validateString(code, "code");
  let hasWarned = false;
  function deprecated(/** @type {any[]} */ ...values) {
    const process = require("process");
    if (!hasWarned && !process.noDeprecation && !warnedCodes.has(code)) {
      hasWarned = true;
      if (code !== undefined) warnedCodes.add(code);
      process.emitWarning(message, "DeprecationWarning", code);
    }
    return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
  }
  Object.setPrototypeOf(deprecated, original);
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.defineProperty(deprecated, "length", { value: original.length });
}

/**
 * A function that throws when it is called or constructed, for a part of node that minijs lacks.
 * @param {string} name
 */
function unsupported(name) {
  return function () {
    throw new (require("internal/errors").codes.ERR_FEATURE_UNAVAILABLE_ON_PLATFORM)(name);
  };
}

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Int8Array.prototype),
  Symbol.toStringTag,
).get;

/** Holds for those of other realms too. @param {unknown} value @returns {value is Uint8Array} */
function isUint8Array(value) {
  return typedArrayName.call(value) === "Uint8Array";
}

module.exports = {
  kEmptyObject,
  customInspect,
  customPromisify,
  customPromisifyArgs,
  once,
  defineLazy,
  forwardLazily,
  extend,
  defineMembers,
  deprecate,
  unsupported,
  typedArrayName,
  isUint8Array,
};
