// `Stream`, the base of all streams. Packages from before `Readable` extend it directly, and use its `pipe`.

const EventEmitter = require("events");
const { extend } = require("internal/util");

/** @type {any} */
const Stream = function Stream(/** @type {any} */ options) {
  EventEmitter.call(this, options);
};
extend(Stream, EventEmitter);

/**
 * Standard output and error stay open when what is piped to them ends.
 * @param {any} destination @param {any} options
 */
function endsWithSource(destination, options) {
  return options?.end !== false && !destination._isStdio;
}

/**
 * Adds a listener that runs before the others, where the emitter allows.
 * @param {any} emitter @param {string} name @param {Function} listener
 */
function listenFirst(emitter, name, listener) {
  if (typeof emitter.prependListener === "function") emitter.prependListener(name, listener);
  else emitter.on(name, listener);
}

/** @this {any} @param {any} destination @param {{ end?: boolean }} [options] */
Stream.prototype.pipe = function pipe(destination, options) {
  const source = this;
  const subscriptions = new (require("internal/events/helpers").Subscriptions)();

  function unhook() {
    subscriptions.removeAll();
    source.removeListener("error", onError);
    destination.removeListener("error", onError);
  }

  /** @this {any} @param {unknown} error */
  function onError(error) {
    unhook();
    if (this.listenerCount("error") === 0) this.emit("error", error);
  }

  let isOver = !endsWithSource(destination, options);
  /** @param {"end" | "destroy"} method */
  function finishWith(method) {
    if (!isOver) {
      isOver = true;
      destination[method]?.();
    }
    unhook();
  }

  subscriptions.add(source, "data", (/** @type {unknown} */ chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  subscriptions.add(destination, "drain", () => {
    if (source.readable) source.resume?.();
  });
  subscriptions.add(source, "end", () => finishWith("end"));
  subscriptions.add(source, "close", () => finishWith("destroy"));
  subscriptions.add(destination, "close", unhook);
  listenFirst(source, "error", onError);
  listenFirst(destination, "error", onError);
  destination.emit("pipe", source);
  return destination;
};

module.exports = { Stream, endsWithSource, listenFirst };
