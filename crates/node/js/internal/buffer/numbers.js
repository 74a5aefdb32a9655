// The methods of `Buffer` that read and write numbers.
//
// Each of the common widths has a function of its own, so that the optimizer sees straight-line code.

const { rangeError, validateInteger, validateNumber } = require("internal/validators");

/** Floats and 64-bit integers pass through here. */
const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

/** @param {Uint8Array} bytes @param {number} offset @param {number} size */
function checkOffset(bytes, offset, size) {
  if (typeof offset !== "number" || bytes[offset] === undefined || offset + size > bytes.length) {
    refuseOffset(offset, bytes.length - size);
  }
}

/** @param {number} offset @param {number} last */
function refuseOffset(offset, last) {
  validateNumber(offset, "offset");
  if (Math.floor(offset) !== offset) throw rangeError("offset", "an integer", offset);
  if (last < 0) throw new (require("internal/errors").codes.ERR_BUFFER_OUT_OF_BOUNDS)();
  throw rangeError("offset", `>= 0 and <= ${last}`, offset);
}

/** @param {number | bigint} value @param {number} size @param {boolean} isSigned */
function refuseValue(value, size, isSigned) {
  const bits = size * 8 - Number(isSigned);
  if (size <= 4) throw rangeError("value", `>= ${isSigned ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`, value);
  const suffix = size === 8 ? "n" : "";
  const limit = `2${suffix} ** ${bits}${suffix}`;
  throw rangeError("value", `>= ${isSigned ? `-(${limit})` : `0${suffix}`} and < ${limit}`, value);
}

/**
 * `value` as a number, which must fit.
 * @param {any} value @param {number} min @param {number} max @param {number} size
 */
function checked(value, min, max, size) {
  const number = +value;
  if (number < min || number > max) refuseValue(number, size, min < 0);
  return number;
}

/** @param {Uint8Array} bytes @param {number} low Where the low byte is. @param {number} step Towards the high byte. */
const get16 = (bytes, low, step) => bytes[low] | (bytes[low + step] << 8);

/** @param {Uint8Array} bytes @param {number} low @param {number} step */
const get32 = (bytes, low, step) => get16(bytes, low, step) | (get16(bytes, low + 2 * step, step) << 16);

/** @param {Uint8Array} bytes @param {number} offset */
function read8(bytes, offset) {
  checkOffset(bytes, offset, 1);
  return bytes[offset];
}

/** @param {Uint8Array} bytes @param {number} offset @param {boolean} isLittle */
function read16(bytes, offset, isLittle) {
  checkOffset(bytes, offset, 2);
  return isLittle ? get16(bytes, offset, 1) : get16(bytes, offset + 1, -1);
}

/** @param {Uint8Array} bytes @param {number} offset @param {boolean} isLittle */
function read32(bytes, offset, isLittle) {
  checkOffset(bytes, offset, 4);
  return isLittle ? get32(bytes, offset, 1) : get32(bytes, offset + 3, -1);
}

/** @param {Uint8Array} bytes @param {number} value @param {number} offset */
function write8(bytes, value, offset) {
  checkOffset(bytes, offset, 1);
  bytes[offset] = value;
  return offset + 1;
}

/** @param {Uint8Array} bytes @param {number} value @param {number} offset @param {boolean} isLittle */
function write16(bytes, value, offset, isLittle) {
  checkOffset(bytes, offset, 2);
  bytes[offset] = isLittle ? value : value >>> 8;
  bytes[offset + 1] = isLittle ? value >>> 8 : value;
  return offset + 2;
}

/** @param {Uint8Array} bytes @param {number} value @param {number} offset @param {boolean} isLittle */
function write32(bytes, value, offset, isLittle) {
  checkOffset(bytes, offset, 4);
  bytes[offset] = isLittle ? value : value >>> 24;
  bytes[offset + 1] = value >>> (isLittle ? 8 : 16);
  bytes[offset + 2] = value >>> (isLittle ? 16 : 8);
  bytes[offset + 3] = isLittle ? value >>> 24 : value;
  return offset + 4;
}

/**
 * Copies bytes to the scratch view, and gives it.
 * @param {Uint8Array} bytes @param {number} offset @param {number} size
 */
function load(bytes, offset, size) {
  checkOffset(bytes, offset, size);
  for (let index = 0; index < size; index++) scratchBytes[index] = bytes[offset + index];
  return scratch;
}

/** Copies bytes from the scratch view. @param {Uint8Array} bytes @param {number} offset @param {number} size */
function store(bytes, offset, size) {
  checkOffset(bytes, offset, size);
  for (let index = 0; index < size; index++) bytes[offset + index] = scratchBytes[index];
  return offset + size;
}

/**
 * @param {Uint8Array} bytes @param {number} value @param {number} offset @param {number} size @param {boolean} isLittle
 */
function writeFloat(bytes, value, offset, size, isLittle) {
  if (size === 4) scratch.setFloat32(0, value, isLittle);
  else scratch.setFloat64(0, value, isLittle);
  return store(bytes, offset, size);
}

/**
 * @param {Uint8Array} bytes @param {bigint} value @param {number} offset @param {boolean} isSigned
 * @param {boolean} isLittle
 */
function write64(bytes, value, offset, isSigned, isLittle) {
  if ((isSigned ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value)) !== value) refuseValue(value, 8, isSigned);
  scratch.setBigUint64(0, value, isLittle);
  return store(bytes, offset, 8);
}

/** @param {number} size */
function checkSize(size) {
  if (Number.isInteger(size) && (size < 1 || size > 6)) throw rangeError("byteLength", ">= 1 and <= 6", size);
  validateInteger(size, "byteLength");
}

/**
 * @param {Uint8Array} bytes @param {number} offset @param {number} size @param {boolean} isSigned
 * @param {boolean} isLittle
 */
function readSized(bytes, offset, size, isSigned, isLittle) {
  checkSize(size);
  checkOffset(bytes, offset, size);
  let value = 0;
  for (let index = 0; index < size; index++) {
    value = value * 256 + bytes[offset + (isLittle ? size - 1 - index : index)];
  }
  return isSigned && value >= 2 ** (size * 8 - 1) ? value - 2 ** (size * 8) : value;
}

/**
 * @param {Uint8Array} bytes @param {number} value @param {number} offset @param {number} size
 * @param {boolean} isSigned @param {boolean} isLittle
 */
function writeSized(bytes, value, offset, size, isSigned, isLittle) {
  checkSize(size);
  const limit = 2 ** (size * 8 - Number(isSigned));
  let rest = Math.trunc(checked(value, isSigned ? -limit : 0, limit - 1, size));
  checkOffset(bytes, offset, size);
  for (let index = 0; index < size; index++) {
    bytes[offset + (isLittle ? index : size - 1 - index)] = rest;
    rest = Math.floor(rest / 256);
  }
  return offset + size;
}

/** @type {Record<string, (this: Uint8Array, ...values: any[]) => number | bigint>} */
const methods = {
  readUInt8(offset = 0) { return read8(this, offset); },
  readUInt16LE(offset = 0) { return read16(this, offset, true); },
  readUInt16BE(offset = 0) { return read16(this, offset, false); },
  readUInt32LE(offset = 0) { return read32(this, offset, true) >>> 0; },
  readUInt32BE(offset = 0) { return read32(this, offset, false) >>> 0; },
  readUIntLE(offset, size) { return readSized(this, offset, size, false, true); },
  readUIntBE(offset, size) { return readSized(this, offset, size, false, false); },
  readInt8(offset = 0) { return (read8(this, offset) << 24) >> 24; },
  readInt16LE(offset = 0) { return (read16(this, offset, true) << 16) >> 16; },
  readInt16BE(offset = 0) { return (read16(this, offset, false) << 16) >> 16; },
  readInt32LE(offset = 0) { return read32(this, offset, true); },
  readInt32BE(offset = 0) { return read32(this, offset, false); },
  readIntLE(offset, size) { return readSized(this, offset, size, true, true); },
  readIntBE(offset, size) { return readSized(this, offset, size, true, false); },
  readBigUInt64LE(offset = 0) { return load(this, offset, 8).getBigUint64(0, true); },
  readBigUInt64BE(offset = 0) { return load(this, offset, 8).getBigUint64(0, false); },
  readBigInt64LE(offset = 0) { return load(this, offset, 8).getBigInt64(0, true); },
  readBigInt64BE(offset = 0) { return load(this, offset, 8).getBigInt64(0, false); },
  readFloatLE(offset = 0) { return load(this, offset, 4).getFloat32(0, true); },
  readFloatBE(offset = 0) { return load(this, offset, 4).getFloat32(0, false); },
  readDoubleLE(offset = 0) { return load(this, offset, 8).getFloat64(0, true); },
  readDoubleBE(offset = 0) { return load(this, offset, 8).getFloat64(0, false); },

  writeUInt8(value, offset = 0) { return write8(this, checked(value, 0, 0xff, 1), offset); },
  writeUInt16LE(value, offset = 0) { return write16(this, checked(value, 0, 0xffff, 2), offset, true); },
  writeUInt16BE(value, offset = 0) { return write16(this, checked(value, 0, 0xffff, 2), offset, false); },
  writeUInt32LE(value, offset = 0) { return write32(this, checked(value, 0, 0xffffffff, 4), offset, true); },
  writeUInt32BE(value, offset = 0) { return write32(this, checked(value, 0, 0xffffffff, 4), offset, false); },
  writeUIntLE(value, offset, size) { return writeSized(this, value, offset, size, false, true); },
  writeUIntBE(value, offset, size) { return writeSized(this, value, offset, size, false, false); },
  writeInt8(value, offset = 0) { return write8(this, checked(value, -0x80, 0x7f, 1), offset); },
  writeInt16LE(value, offset = 0) { return write16(this, checked(value, -0x8000, 0x7fff, 2), offset, true); },
  writeInt16BE(value, offset = 0) { return write16(this, checked(value, -0x8000, 0x7fff, 2), offset, false); },
  writeInt32LE(value, offset = 0) { return write32(this, checked(value, -0x80000000, 0x7fffffff, 4), offset, true); },
  writeInt32BE(value, offset = 0) { return write32(this, checked(value, -0x80000000, 0x7fffffff, 4), offset, false); },
  writeIntLE(value, offset, size) { return writeSized(this, value, offset, size, true, true); },
  writeIntBE(value, offset, size) { return writeSized(this, value, offset, size, true, false); },
  writeBigUInt64LE(value, offset = 0) { return write64(this, value, offset, false, true); },
  writeBigUInt64BE(value, offset = 0) { return write64(this, value, offset, false, false); },
  writeBigInt64LE(value, offset = 0) { return write64(this, value, offset, true, true); },
  writeBigInt64BE(value, offset = 0) { return write64(this, value, offset, true, false); },
  writeFloatLE(value, offset = 0) { return writeFloat(this, value, offset, 4, true); },
  writeFloatBE(value, offset = 0) { return writeFloat(this, value, offset, 4, false); },
  writeDoubleLE(value, offset = 0) { return writeFloat(this, value, offset, 8, true); },
  writeDoubleBE(value, offset = 0) { return writeFloat(this, value, offset, 8, false); },
};

for (const name of Object.keys(methods)) {
  if (name.includes("UInt")) methods[name.replace("UInt", "Uint")] = methods[name];
}

module.exports = methods;
