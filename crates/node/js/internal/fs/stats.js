// What is known of a file: `Stats` and `Dirent`.

/** The binding fills this. Its fields are those of `Stats`, with each time as seconds and nanoseconds. */
const fields = new Float64Array(18);
const COUNTS = ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"];
const TIMES = ["atime", "mtime", "ctime", "birthtime"];

const TYPE_MASK = 0o170000;
/** The bits of a mode that each question is about. */
const TYPES = {
  isFile: 0o100000,
  isDirectory: 0o040000,
  isSymbolicLink: 0o120000,
  isFIFO: 0o010000,
  isSocket: 0o140000,
  isCharacterDevice: 0o020000,
  isBlockDevice: 0o060000,
};

/** @param {number} index */
const milliseconds = (index) => fields[index] * 1000 + fields[index + 1] / 1e6;

/** A function, and not a class, because packages call it on objects of their own. @constructor */
function Stats() {
  this.dev = fields[0];
  this.mode = fields[1];
  this.nlink = fields[2];
  this.uid = fields[3];
  this.gid = fields[4];
  this.rdev = fields[5];
  this.blksize = fields[6];
  this.ino = fields[7];
  this.size = fields[8];
  this.blocks = fields[9];
  this.atimeMs = milliseconds(10);
  this.mtimeMs = milliseconds(12);
  this.ctimeMs = milliseconds(14);
  this.birthtimeMs = milliseconds(16);
}

/** @constructor @this {Record<string, bigint>} */
function BigIntStats() {
  COUNTS.forEach((name, index) => (this[name] = BigInt(fields[index])));
  TIMES.forEach((name, index) => {
    const nanoseconds = BigInt(fields[10 + 2 * index]) * 1_000_000_000n + BigInt(fields[11 + 2 * index]);
    this[`${name}Ms`] = nanoseconds / 1_000_000n;
    this[`${name}Ns`] = nanoseconds;
  });
}

const kType = Symbol("type");

class Dirent {
  /** @param {any} name @param {number} type The type's bits of a mode. @param {string} parentPath */
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    /** @type {any} */ (this)[kType] = type;
  }
}

/** @type {any} */
const common = {};
Object.setPrototypeOf(Stats.prototype, common);
Object.setPrototypeOf(BigIntStats.prototype, common);

for (const [question, bits] of Object.entries(TYPES)) {
  common[question] = function () {
    return (Number(this.mode) & TYPE_MASK) === bits;
  };
  /** @type {any} */ (Dirent.prototype)[question] = function () {
    return this[kType] === bits;
  };
}

// Few callers want the dates, so each is made when it is first read.
for (const name of TIMES) {
  Object.defineProperty(common, name, {
    enumerable: true,
    configurable: true,
    get() {
      return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

/** What the binding has just put in `fields`. @param {{ bigint?: boolean }} [options] @returns {any} */
function takeStats(options) {
  return options?.bigint ? new /** @type {any} */ (BigIntStats)() : new Stats();
}

module.exports = { fields, takeStats, Stats, Dirent, TYPES, TYPE_MASK };
