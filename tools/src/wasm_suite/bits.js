// JavaScript has no vectors, and may change the bits of a NaN. So such values pass through small adapter modules, as i64s.
/* exported adapterFor, readVector */

/** For each type: its code, how many i64s stand for it, and the instructions from one i64 and to one. */
const BIT_TYPES = {
  i32: { code: 0x7f, words: 1, from: [0xa7], to: [0xad] },
  i64: { code: 0x7e, words: 1, from: [], to: [] },
  f32: { code: 0x7d, words: 1, from: [0xa7, 0xbe], to: [0xbc, 0xad] },
  f64: { code: 0x7c, words: 1, from: [0xbf], to: [0xbd] },
  v128: { code: 0x7b, words: 2, from: [], to: [] },
  // These two give whether they are null.
  exnref: { code: 0x69, words: 1, from: [], to: [0xd1, 0xad] },
  nullexnref: { code: 0x74, words: 1, from: [], to: [0xd1, 0xad] },
};

/** @typedef {keyof typeof BIT_TYPES} BitType */

/** @type {(number: number) => number[]} */
const leb = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...leb(number >> 7)]);
/** @type {(items: (number | number[])[]) => number[]} */
const vector = (items) => [...leb(items.length), ...items.flat()];
/** @type {(types: BitType[]) => number[]} */
const asWords = (types) => types.flatMap((type) => Array(BIT_TYPES[type].words).fill(0x7e));

/**
 * A module that imports `m.x`, and exports as `f` a function from i64s to the i64s of what `body` leaves on the stack.
 * @param {BitType[]} parameters
 * @param {BitType[]} results
 * @param {number[]} imported What follows the names of the import.
 * @param {number[]} body
 * @returns {WebAssembly.Module}
 */
function adapterModule(parameters, results, imported, body) {
  const codes = (/** @type {BitType[]} */ types) => vector(types.map((type) => BIT_TYPES[type].code));
  const local = (/** @type {number} */ index) => leb(asWords(parameters).length + index);
  const saved = results.map((_, index) => [0x21, ...local(index)]).reverse();
  const converted = results.map((type, index) => {
    const get = [0x20, ...local(index)];
    return type === "v128" ? [...get, 0xfd, 0x1d, 0, ...get, 0xfd, 0x1d, 1] : [...get, ...BIT_TYPES[type].to];
  });
  const code = [vector(results.map((type) => [1, BIT_TYPES[type].code])), body, saved, converted, 0x0b].flat(2);
  const types = [
    [0x60, ...codes(parameters), ...codes(results)],
    [0x60, ...vector(asWords(parameters)), ...vector(asWords(results))],
  ];
  const section = (/** @type {number} */ id, /** @type {number[][]} */ items) => [id, ...vector(vector(items))];
  const sections = [
    section(1, types),
    section(2, [[1, 0x6d, 1, 0x78, ...imported]]),
    section(3, [[1]]),
    section(7, [[1, 0x66, 0, imported[0] === 0 ? 1 : 0]]),
    section(10, [vector(code)]),
  ];
  return new WebAssembly.Module(new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...sections.flat()]));
}

/** @type {Map<string, WebAssembly.Module>} */
const adapterModules = new Map();

/** @type {(key: string, make: () => WebAssembly.Module, x: any) => Function | undefined} */
function linkAdapter(key, make, x) {
  const module = adapterModules.get(key) ?? make();
  adapterModules.set(key, module);
  try {
    return /** @type {Function} */ (new WebAssembly.Instance(module, { m: { x } }).exports.f);
  } catch (error) {
    if (error instanceof WebAssembly.LinkError) return undefined;
    throw error;
  }
}

/**
 * A function from the bits of the arguments to those of the results, if `callee` has these types.
 * @param {Function} callee
 * @param {BitType[]} parameters
 * @param {BitType[]} results
 * @returns {((values: bigint[]) => bigint[]) | undefined}
 */
function adapterFor(callee, parameters, results) {
  const make = () => {
    let word = 0;
    const next = () => [0x20, ...leb(word++)];
    const argument = (/** @type {BitType} */ type) =>
      type === "v128" ? [...next(), 0xfd, 0x12, ...next(), 0xfd, 0x1e, 1] : [...next(), ...BIT_TYPES[type].from];
    return adapterModule(parameters, results, [0, 0], [...parameters.flatMap(argument), 0x10, 0]);
  };
  const adapter = linkAdapter(`${parameters}:${results}`, make, callee);
  if (!adapter) return undefined;
  return (values) => {
    const words = values.flatMap((value, index) => (parameters[index] === "v128" ? [value, value >> 64n] : [value]));
    const returned = [adapter(...words) ?? []].flat().map((word) => BigInt.asUintN(64, word));
    const take = () => /** @type {bigint} */ (returned.shift());
    return results.map((type) => (type === "v128" ? take() | (take() << 64n) : take()));
  };
}

/**
 * The two halves of a global, if it is a vector.
 * @param {WebAssembly.Global} global
 * @returns {bigint[] | undefined}
 */
function readVector(global) {
  const reader = (/** @type {number} */ mutable) =>
    linkAdapter(`global ${mutable}`, () => adapterModule([], ["v128"], [3, 0x7b, mutable], [0x23, 0]), global);
  return (reader(1) ?? reader(0))?.();
}
