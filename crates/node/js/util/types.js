// `node:util/types`: tests of what built-in class a value has, which no prototype or tag can fool.

const { typedArrayName } = require("internal/util");

/** @type {(value: unknown) => string | undefined} */
const classOf = binding("inspect").classOf;

/** The classes that pass each test, where they are not just the one in its name. @type {Record<string, string[]>} */
const CLASSES = {
  AnyArrayBuffer: ["ArrayBuffer", "SharedArrayBuffer"],
  ArgumentsObject: ["Arguments"],
  AsyncFunction: ["AsyncFunction", "AsyncGeneratorFunction"],
  BoxedPrimitive: ["Number", "String", "Boolean", "Symbol", "BigInt"],
  GeneratorFunction: ["GeneratorFunction", "AsyncGeneratorFunction"],
  GeneratorObject: ["Generator", "AsyncGenerator"],
  MapIterator: ["Map Iterator"],
  SetIterator: ["Set Iterator"],
  ModuleNamespaceObject: ["Module"],
  NativeError: ["Error"],
  // No value is one of these in minijs.
  CryptoKey: [],
  External: [],
};
for (const name of CLASSES.BoxedPrimitive) CLASSES[`${name}Object`] = [name];
for (const name of "ArrayBuffer SharedArrayBuffer DataView Date RegExp Map Set WeakMap WeakSet Promise Proxy".split(
  " ",
)) {
  CLASSES[name] = [name];
}

/** @type {Record<string, (value: unknown) => boolean>} */
const types = {
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value) => typedArrayName.call(value) !== undefined,
  isKeyObject: (value) => value instanceof require("internal/crypto/keys").KeyObject,
};
for (const [name, classes] of Object.entries(CLASSES)) types[`is${name}`] = (value) => classes.includes(classOf(value));
const ELEMENTS = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64";
for (const element of ELEMENTS.split(" ")) {
  const name = `${element}Array`;
  types[`is${name}`] = (value) => typedArrayName.call(value) === name;
}

module.exports = types;
