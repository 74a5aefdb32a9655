// Deep comparison of values, for `assert` and `util.isDeepStrictEqual`.

const { wrap } = require("internal/buffer/create");

/** @type {(value: unknown) => string | undefined} */
const builtinClass = binding("inspect").classOf;
const { propertyIsEnumerable, toString } = Object.prototype;

/**
 * @typedef {"loose" | "strict" | "partial"} Mode In a partial comparison, the left value may have more than the right.
 */

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => typeof value === "object" && value !== null;

/** @param {object} value */
function classOf(value) {
  if (Array.isArray(value)) return "Array";
  if (value instanceof Error) return "Error";
  const name = builtinClass(value);
  return name === "Proxy" ? "Object" : name;
}

/** @param {any} value A buffer, or a view of one. */
const bytesOf = (value) => wrap(ArrayBuffer.isView(value) ? value : new Uint8Array(value));

class Comparison {
  /**
   * The pairs that are being compared. Met again, a pair is a cycle, and is taken as equal.
   * @type {Map<object, object[]>}
   */
  #open = new Map();

  /** @param {Mode} mode @param {boolean} [ignoresPrototypes] */
  constructor(mode, ignoresPrototypes = false) {
    this.isLoose = mode === "loose";
    this.isPartial = mode === "partial";
    this.minds = { prototypes: mode === "strict" && !ignoresPrototypes, symbols: mode !== "loose" };
  }

  /** @param {any} left @param {any} right @returns {boolean} */
  equal(left, right) {
    if (Object.is(left, right)) return true;
    if (isObject(left) !== isObject(right)) return false;
    if (!isObject(left)) return this.isLoose && left == right;
    if (this.minds.prototypes && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    const kind = classOf(left);
    if (kind !== classOf(right) || toString.call(left) !== toString.call(right)) return false;

    const partners = this.#open.get(left) ?? [];
    if (partners.includes(right)) return true;
    this.#open.set(left, [...partners, right]);
    const isEqual = this.#sameContents(left, right, kind) && this.#sameProperties(left, right, kind);
    if (partners.length === 0) this.#open.delete(left);
    else this.#open.set(left, partners);
    return isEqual;
  }

  /** @param {number} left @param {number} right */
  #sameSize(left, right) {
    return this.isPartial ? left >= right : left === right;
  }

  /** Compares what is not in properties. @param {any} left @param {any} right @param {string} kind */
  #sameContents(left, right, kind) {
    if (ArrayBuffer.isView(left) || kind.endsWith("ArrayBuffer")) {
      if (this.isPartial) return this.#holdsInOrder(bytesOf(left), bytesOf(right));
      if (!this.isLoose || !kind.startsWith("Float")) return bytesOf(left).equals(bytesOf(right));
      return /** @type {any} */ (left).length === right.length && right.every((item, index) => item === left[index]);
    }
    switch (kind) {
      case "Array":
        return this.isPartial ? this.#holdsInOrder(left, right) : left.length === right.length;
      case "Date":
        return Object.is(Date.prototype.getTime.call(left), Date.prototype.getTime.call(right));
      case "RegExp":
        return left.source === right.source && left.flags === right.flags && left.lastIndex === right.lastIndex;
      case "Error":
        return ["message", "name", "cause", "errors"].every((key) => this.#sameErrorField(left, right, key));
      case "Set":
      case "Map":
        return this.#sameSize(left.size, right.size) && this.#sameEntries(left, right, kind === "Map");
      case "Number":
      case "String":
      case "Boolean":
      case "Symbol":
      case "BigInt":
        return Object.is(globalThis[kind].prototype.valueOf.call(left), globalThis[kind].prototype.valueOf.call(right));
      case "WeakMap":
      case "WeakSet":
      case "Promise":
        return false;
      default:
        return left[Symbol.toStringTag] !== "URL" || left.href === right.href;
    }
  }

  /** @param {any} left @param {any} right @param {string} key */
  #sameErrorField(left, right, key) {
    if (this.isPartial && (right[key] === undefined || right[key] === "")) return true;
    return this.equal(left[key], right[key]);
  }

  /** Whether the items of `right` are among those of `left`, in order. @param {any} left @param {any} right */
  #holdsInOrder(left, right) {
    let position = 0;
    return right.every((/** @type {unknown} */ item) => {
      while (position < left.length) if (this.equal(left[position++], item)) return true;
      return false;
    });
  }

  /** Pairs each entry of `right` with one of `left`. @param {any} left @param {any} right @param {boolean} isMap */
  #sameEntries(left, right, isMap) {
    const unpaired = new Set(left.keys());
    const strays = [];
    for (const [key, value] of right.entries()) {
      if (unpaired.has(key) && (!isMap || this.equal(left.get(key), value))) unpaired.delete(key);
      else if (isObject(key) || this.isLoose) strays.push({ key, value });
      else return false;
    }
    return strays.every(({ key, value }) => {
      for (const candidate of unpaired) {
        if (this.equal(candidate, key) && (!isMap || this.equal(left.get(candidate), value)))
          return unpaired.delete(candidate);
      }
      return false;
    });
  }

  /** @param {any} value @param {string} kind @returns {PropertyKey[]} */
  #keysOf(value, kind) {
    /** @type {PropertyKey[]} */
    let keys = Object.keys(value);
    // The elements have been compared already.
    if (ArrayBuffer.isView(value)) keys = keys.slice(/** @type {any} */ (value).length ?? 0);
    else if (kind === "Array" && this.isPartial) keys = keys.filter((key) => !/^\d+$/.test(String(key)));
    if (!this.minds.symbols) return keys;
    return keys.concat(Object.getOwnPropertySymbols(value).filter((key) => propertyIsEnumerable.call(value, key)));
  }

  /** @param {any} left @param {any} right @param {string} kind */
  #sameProperties(left, right, kind) {
    const keys = this.#keysOf(right, kind);
    if (!this.isPartial && this.#keysOf(left, kind).length !== keys.length) return false;
    for (const key of keys) {
      if (!propertyIsEnumerable.call(left, key) || !this.equal(left[key], right[key])) return false;
    }
    return true;
  }
}

/** @param {unknown} left @param {unknown} right @param {Mode} mode */
function isDeepEqual(left, right, mode) {
  return new Comparison(mode).equal(left, right);
}

/** @param {unknown} left @param {unknown} right @param {boolean} [ignoresPrototypes] */
function isDeepStrictEqual(left, right, ignoresPrototypes) {
  return new Comparison("strict", ignoresPrototypes === true).equal(left, right);
}

module.exports = { isDeepEqual, isDeepStrictEqual };
