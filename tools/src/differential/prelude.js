// Runs once before a batch of generated programs. They pass values to `see`, and end with `report`, which prints one
// line that depends on all of them.
/* exported see, cut, caught, later, settle, report, typedView, seeViews */

var seen = [];

function see(value) {
  seen.push(value);
  return value;
}

/** Keeps repeated concatenation from growing without bound. */
function cut(value) {
  return typeof value === "string" && value.length > 40 ? value.slice(-9) : value;
}

/** Engines word their messages differently, so only an error's type is kept. */
function caught(error) {
  return error instanceof Error ? error.name : error;
}

var pending = [];

/** Makes the program wait for a promise before it reports. */
function later(promise) {
  pending.push(promise);
}

async function settle() {
  while (pending.length > 0) see(await pending.pop());
}

var typedView = (() => {
  const ODDITIES = [NaN, -0, Infinity, -Infinity, 2 ** 31, -(2 ** 31), 2 ** 31 - 1, 1e-42, 1e39, 0.5, 254.5, -1];
  let buffers, owner;

  /**
   * A view of the program's buffer of this name. Its numbers are the larger and odder, the greater `wildness` is.
   * @type {(seed: number, name: string, Type: any, start: number, length: number, wildness: number) => any}
   */
  return (seed, name, Type, start, length, wildness) => {
    if (owner !== seed) [buffers, owner] = [{}, seed];
    const view = new Type((buffers[name] ??= new ArrayBuffer(3000)), start * Type.BYTES_PER_ELEMENT, length);
    const shift = [27, 23, 14, 0][wildness];
    for (let i = 0, state = seed + start; i < length; i++) {
      state = (Math.imul(state, 1103515245) + 12345) | 0;
      view[i] = wildness === 0 ? state >>> shift : (state >> shift) / 2;
      if (wildness === 3 && (state & 0xf00) === 0) view[i] = ODDITIES[(state >>> 12) % ODDITIES.length];
    }
    return view;
  };
})();

var seeViews = (() => {
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);

  return (...views) => {
    let hash = 0;
    for (const view of views) {
      for (let i = 0; i < view.length; i++) {
        number[0] = view[i] === view[i] ? view[i] : 0.1;
        hash = (Math.imul(hash, 31) + (words[0] ^ words[1])) | 0;
      }
    }
    see(hash);
  };
})();

// Joining arrays that share their parts takes exponential time, and a function's text changes as a program shrinks.
Array.prototype.toString = function () {
  return "list" + this.length;
};
Function.prototype.toString = () => "function";

var report = (() => {
  const MAX_DESCRIBED_OBJECTS = 40;
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  let hash, objects;

  const mix = (word) => (hash = Math.imul(hash ^ word ^ (hash >>> 15), 0x2c1b3c6d) + 1);

  function mixText(text) {
    for (let i = 0; i < text.length; i++) mix(text.charCodeAt(i));
  }

  /** Takes in an object's identity and own data, without running a getter or a trap. */
  function mixObject(object) {
    if (objects.has(object)) return mix(objects.get(object));
    objects.set(object, objects.size);
    if (objects.size > MAX_DESCRIBED_OBJECTS) return;
    for (const key of Object.keys(object)) {
      mixText(key);
      mixValue(Object.getOwnPropertyDescriptor(object, key).value);
    }
  }

  function mixValue(value) {
    if (typeof value === "number" && value === value) {
      number[0] = value;
      mix(words[0]);
      mix(words[1]);
    } else if (typeof value === "object" && value !== null) {
      mixObject(value);
    } else {
      mixText(typeof value + String(value));
    }
  }

  return (seed) => {
    hash = 0;
    objects = new Map();
    for (let i = 0; i < seen.length; i++) mixValue(seen[i]);
    console.log(seed + " " + seen.length + ":" + hash);
    seen = [];
  };
})();
