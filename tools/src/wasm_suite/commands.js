// What the commands of a .wast script do. It follows bits.js.
/* global adapterFor, BIT_TYPES */
/* exported commands, run, finish */

/** @typedef {{ type: any, bits?: string, mask?: string, host?: number, either?: Operand[] }} Operand */
/** @typedef {{ binary?: string, instance?: string | null, name?: string, args?: Operand[] }} Action */

const ignore = () => {};
/** @type {Record<string, any>} */
const registered = {
  spectest: {
    ...Object.fromEntries(["", "_i32", "_i64", "_f32", "_f64", "_i32_f32", "_f64_f64"].map((name) => [`print${name}`, ignore])),
    global_i32: 666,
    global_i64: 666n,
    global_f32: 666.6,
    global_f64: 666.6,
    table: new WebAssembly.Table({ element: "anyfunc", initial: 10, maximum: 20 }),
    table64: new WebAssembly.Table(/** @type {any} */ ({ element: "anyfunc", address: "i64", initial: 10n, maximum: 20n })),
    memory: new WebAssembly.Memory({ initial: 1, maximum: 2 }),
  },
};
// A module that is not registered is an error of linking, as a missing name is.
const imports = new Proxy(registered, { get: (modules, name) => modules[String(name)] ?? {} });
/** @type {Map<string | null | undefined, WebAssembly.Module>} The latest is under null, as it is among the instances. */
const definitions = new Map();
/** @type {Map<string | null | undefined, any>} */
const instances = new Map();
/** @type {object[]} */
const hosts = [];
let failures = 0;

/** @type {(binary: string) => Uint8Array<ArrayBuffer>} */
const decode = (binary) => Uint8Array.from(atob(binary), (character) => character.charCodeAt(0));
/** @type {(operand: Operand) => bigint} */
const bitsOf = (operand) => BigInt(operand.bits ?? 0);
/** @type {(operand: Operand) => boolean} */
const hasBits = (operand) => operand.type in BIT_TYPES;
const scratch = new DataView(new ArrayBuffer(8));

/** @type {(operand: Operand) => unknown} */
function toJs(operand) {
  if (operand.type === "null") return null;
  if (operand.type === "host") return (hosts[operand.host ?? 0] ??= {});
  scratch.setBigUint64(0, bitsOf(operand), true);
  const number = operand.type === "f32" ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
  if (operand.type === "i32") return scratch.getInt32(0, true);
  return operand.type === "i64" ? scratch.getBigInt64(0, true) : number;
}

/** @type {(expected: Operand, value: unknown) => boolean} */
function matchesValue(expected, value) {
  if (expected.either) return expected.either.some((choice) => matchesValue(choice, value));
  if (expected.type === "not null") return value !== null;
  if (expected.type === "any null") return value === null;
  if (["function", "object", "number"].includes(expected.type)) return value !== null && typeof value === expected.type;
  return Object.is(value, toJs(expected));
}

/** @type {(expected: Operand, bits: bigint) => boolean} */
function matchesBits(expected, bits) {
  if (expected.either) return expected.either.some((choice) => matchesBits(choice, bits));
  return (bits & BigInt(expected.mask ?? 0)) === bitsOf(expected);
}

/**
 * Calls an export through an adapter, if one of the lists is that of its results.
 * @type {(action: Action, candidates: any[][]) => bigint[] | undefined}
 */
function callWithBits({ instance, name = "", args }, candidates) {
  if (!args?.every(hasBits)) return undefined;
  const parameters = args.map((argument) => argument.type);
  for (const results of candidates) {
    const adapter = adapterFor(instances.get(instance)[name], parameters, results);
    if (adapter) return adapter(args.map(bitsOf));
  }
  return undefined;
}

/** @type {(action: Action) => unknown} */
function perform(action) {
  const { binary, instance, name = "", args } = action;
  if (binary) return new WebAssembly.Instance(new WebAssembly.Module(decode(binary)), imports);
  const exported = instances.get(instance)[name];
  if (!args) return exported.value;
  const hasVectors = args.some((argument) => argument.type === "v128");
  return callWithBits(action, hasVectors ? [[], ["v128"], ["i32"]] : [["v128"], ["exnref"]]) ?? exported(...args.map(toJs));
}

/** @type {(holds: boolean, message: () => string) => void} */
function check(holds, message) {
  if (!holds) throw new Error(message());
}

const commands = {
  perform,

  /** @type {(name: string | null, binary: string) => void} */
  define(name, binary) {
    const module = new WebAssembly.Module(decode(binary));
    definitions.set(name, module).set(null, module);
  },

  /** @type {(name: string | null, module: string | null) => void} */
  instance(name, module) {
    const { exports } = new WebAssembly.Instance(/** @type {WebAssembly.Module} */ (definitions.get(module)), imports);
    instances.set(name, exports).set(null, exports);
  },

  /** @type {(name: string | null, binary: string) => void} */
  module(name, binary) {
    commands.define(name, binary);
    commands.instance(name, name);
  },

  /** @type {(alias: string, instance: string | null) => void} */
  register(alias, instance) {
    registered[alias] = instances.get(instance);
  },

  /** @type {(binary: string) => void} */
  invalid(binary) {
    check(!WebAssembly.validate(decode(binary)), () => "the module validates");
  },

  /** @type {(action: Action, name: string) => void} */
  throws(action, name) {
    try {
      perform(action);
    } catch (error) {
      return check(error instanceof (Reflect.get(WebAssembly, name) ?? RangeError), () => `${error} is no ${name}`);
    }
    check(false, () => `no ${name} was thrown`);
  },

  /** @type {(action: Action, expected: Operand[]) => void} */
  returns(action, expected) {
    const types = expected.map((result) => result.type);
    if (String(types) === "any null" && callWithBits(action, [["exnref"], ["nullexnref"]])?.[0] === 1n) return;
    // Integers go the way that programs take, through the engine's own conversions.
    const needsBits = [...(action.args ?? []), ...expected].some((operand) => /^[fv]\d/.test(operand.type));
    const bits = needsBits && expected.every(hasBits) ? callWithBits(action, [types]) : undefined;
    const values = bits ?? (expected.length === 1 ? [perform(action)] : /** @type {any[]} */ (perform(action) ?? []));
    const matches = bits ? matchesBits : matchesValue;
    const shown = () => values.map((value) => (typeof value === "bigint" ? `0x${value.toString(16)}` : typeof value + JSON.stringify(value)));
    check(
      values.length === expected.length && expected.every((result, index) => matches(result, values[index])),
      () => `${action.name} gave ${shown()} instead of ${JSON.stringify(expected)}`,
    );
  },
};

/** @type {(line: number, command: Function, operands: unknown[]) => void} */
function run(line, command, operands) {
  try {
    command(...operands);
  } catch (error) {
    if (++failures <= 10) console.log(`line ${line}: ${error}`);
  }
}

function finish() {
  console.log(failures === 0 ? "all passed" : `${failures} failed`);
}
