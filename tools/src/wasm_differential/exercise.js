// Prints one line of all that can be seen of a module: what its functions give, and then its state. It follows bits.js.
/* global readVector */
/* exported exercise */

/** Most types take a string of digits, an i64 too. */
const SAMPLES = ["0", "1", "-1", "7", "255", "65536", "-2147483648", "4294967295", "3", "123456789"];
const CALLS_PER_FUNCTION = 12;

/** @type {(value: unknown) => string} */
function show(value) {
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object" && value !== null) return "object";
  return Object.is(value, -0) ? "-0" : String(value);
}

/** @type {(work: () => unknown) => string} */
function outcome(work) {
  try {
    return show(work());
  } catch (error) {
    return error instanceof Error ? error.name : "exception";
  }
}

/** @type {(callee: Function, round: number) => unknown} */
function call(callee, round) {
  const values = Array.from({ length: callee.length }, (_, index) => SAMPLES[(round * (index + 1) + index) % SAMPLES.length]);
  // With numbers, later calls take the engine's faster way in.
  return callee(...(round % 2 === 0 ? values : values.map(Number)));
}

/** @type {(exported: unknown) => unknown} */
function state(exported) {
  if (exported instanceof WebAssembly.Global) return readVector(exported) ?? exported.value;
  if (exported instanceof WebAssembly.Memory) {
    const words = new Int32Array(exported.buffer);
    let hash = words.length;
    for (let index = 0; index < words.length; index++) hash = (Math.imul(hash, 31) + words[index]) | 0;
    return hash;
  }
  if (!(exported instanceof WebAssembly.Table)) return undefined;
  const isWide = typeof exported.length === "bigint";
  return Array.from({ length: Number(exported.length) }, (_, index) => exported.get(/** @type {any} */ (isWide ? BigInt(index) : index)));
}

/** @type {(seed: number, binary: string) => void} */
function exercise(seed, binary) {
  const text = atob(binary);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  /** @type {unknown[]} */
  let exported = [];
  const seen = [outcome(() => void (exported = Object.values(new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports)))];
  for (let round = 0; round < CALLS_PER_FUNCTION; round++) {
    for (const callee of exported) if (typeof callee === "function") seen.push(outcome(() => call(callee, round)));
  }
  seen.push(...exported.map((item) => outcome(() => state(item))));
  console.log(`${seed}: ${seen.join(" ")}`);
}
