// `Duplex`: a stream with both sides.

const { Stream } = require("internal/stream/legacy");
const { open } = require("internal/stream/lifecycle");
const ReadableState = require("internal/stream/read_state");
const Readable = require("internal/stream/readable");
const { startReading } = require("internal/stream/reading");
const { writableMembers } = require("internal/stream/writable");
const { WritableState, startWriting } = require("internal/stream/writing");
const { defineMembers, extend, forwardLazily, kEmptyObject } = require("internal/util");

const METHODS = ["read", "write", "writev", "final", "destroy", "construct"];

/** @param {any} stream */
function start(stream) {
  startReading(stream);
  startWriting(stream);
}

/** @type {any} */
const Duplex = function Duplex(/** @type {any} */ given) {
  if (!(this instanceof Duplex)) return new Duplex(given);
  const options = given ?? kEmptyObject;
  const reader = (this._readableState = new ReadableState(options, "readable"));
  const writer = (this._writableState = new WritableState(options, this, "writable"));
  this.allowHalfOpen = options.allowHalfOpen !== false;
  if (options.readable === false) Object.assign(reader, { readable: false, ended: true, endEmitted: true });
  if (options.writable === false) Object.assign(writer, { writable: false, ending: true, ended: true, finished: true });
  Stream.call(this, options);
  open(this, options, METHODS, start);
};
extend(Duplex, Readable);
defineMembers(Duplex.prototype, writableMembers);
Object.defineProperty(Duplex.prototype, "allowHalfOpen", { value: true, writable: true, configurable: true });

/** @param {unknown} body @returns {any} */
Duplex.from = function from(body) {
  return require("internal/stream/compose").toDuplex(body, "body");
};
forwardLazily(Duplex, ["fromWeb", "toWeb"], () => require("internal/web_streams/adapters").duplex);

module.exports = Duplex;
