// The methods of `Readable` that join it to another stream.

const { nextTick } = require("internal/loop");
const { endsWithSource, listenFirst } = require("internal/stream/legacy");
const { fail } = require("internal/stream/lifecycle");

/** @this {any} @param {any} destination @param {{ end?: boolean }} [options] */
function pipe(destination, options) {
  const source = this;
  const state = source._readableState;
  let isJoined = true;
  let hearsDrain = false;

  function waitForDrain() {
    if (isJoined) {
      (state.awaitDrainWriters ??= new Set()).add(destination);
      source.pause();
    }
    if (isJoined && !hearsDrain) destination.on("drain", onDrain);
    hearsDrain = true;
  }

  function onDrain() {
    state.awaitDrainWriters?.delete(destination);
    if (!state.awaitDrainWriters?.size && source.listenerCount("data") > 0) source.resume();
  }

  /** @param {unknown} chunk */
  function onData(chunk) {
    if (destination.write(chunk) === false) waitForDrain();
  }

  function part() {
    source.unpipe(destination);
  }

  const onEnd = endsWithSource(destination, options) ? () => void destination.end() : part;

  /** Listening for errors here must not hide those that nothing else listens for. @param {unknown} error */
  function onError(error) {
    part();
    destination.removeListener("error", onError);
    if (destination.listenerCount("error") > 0) return;
    const theirs = destination._writableState ?? destination._readableState;
    if (theirs && !theirs.errorEmitted) fail(destination, error);
    else destination.emit("error", error);
  }

  /** @param {unknown} parted @param {{ hasUnpiped: boolean }} [claim] If a pair was joined twice, one joint goes. */
  function onUnpipe(parted, claim) {
    if (parted !== source || claim?.hasUnpiped !== false) return;
    claim.hasUnpiped = true;
    isJoined = false;
    destination.removeListener("close", part);
    destination.removeListener("finish", part);
    destination.removeListener("drain", onDrain);
    destination.removeListener("error", onError);
    destination.removeListener("unpipe", onUnpipe);
    source.removeListener("end", onEnd);
    source.removeListener("data", onData);
    // The other destinations must not wait for this one.
    if (state.awaitDrainWriters?.has(destination)) onDrain();
  }

  state.pipes.push(destination);
  if (state.endEmitted) nextTick(onEnd);
  else source.once("end", onEnd);
  destination.on("unpipe", onUnpipe);
  source.on("data", onData);
  listenFirst(destination, "error", onError);
  destination.once("close", part);
  destination.once("finish", part);
  destination.emit("pipe", source);
  if (destination.writableNeedDrain === true) waitForDrain();
  else if (!state.flowing) source.resume();
  return destination;
}

/** @this {any} @param {any} [destination] All of them, if none is given. */
function unpipe(destination) {
  const { pipes } = this._readableState;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (index < 0 || pipes.length === 0) return this;
  const parted = pipes.splice(index, destination ? 1 : pipes.length);
  if (pipes.length === 0) this.pause();
  for (const each of parted) each.emit("unpipe", this, { hasUnpiped: false });
  return this;
}

/** Takes chunks from an old-style stream, which only emits them. @this {any} @param {any} source */
function wrap(source) {
  let isHeldBack = false;
  source.on("data", (/** @type {unknown} */ chunk) => {
    if (this.push(chunk) || !source.pause) return;
    isHeldBack = true;
    source.pause();
  });
  source.on("end", () => this.push(null));
  source.on("error", (/** @type {unknown} */ error) => fail(this, error));
  source.on("close", () => this.destroy());
  source.on("destroy", () => this.destroy());
  this._read = () => {
    if (!isHeldBack) return;
    isHeldBack = false;
    source.resume?.();
  };
  for (const [name, method] of Object.entries(source)) {
    if (typeof method === "function") this[name] ??= method.bind(source);
  }
  return this;
}

module.exports = { pipe, unpipe, wrap };
