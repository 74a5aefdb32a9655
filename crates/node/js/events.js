// `node:events`: `EventEmitter`.
//
// Packages read and write `_events`, so it has node's form: by event name, one listener or an array of them. An array
// is replaced when a listener goes and otherwise only grows at its end, so `emit` can walk it without a copy.

const { validateBoolean, validateFunction, validateNumber } = require("internal/validators");
const { defineLazy, forwardLazily } = require("internal/util");

/** @typedef {string | symbol} EventName */
/** @typedef {Function & { listener?: Function }} Listener `listener` is the original of one that runs once. */

const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const kCapture = Symbol("kCapture");

let defaultMaxListeners = 10;

/** @constructor @param {{ captureRejections?: boolean }} [options] */
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

/** @this {any} @param {{ captureRejections?: boolean }} [options] */
EventEmitter.init = function (options) {
  // An old-style subclass may have an emitter for its prototype, whose listeners its instances must not share.
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetListeners(this);
  this._maxListeners ??= undefined;
  if (options?.captureRejections) {
    validateBoolean(options.captureRejections, "options.captureRejections");
    this[kCapture] = true;
  }
};

/** @param {any} emitter */
function forgetListeners(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @param {any} emitter @param {EventName} name @returns {Listener[]} */
function listenersOf(emitter, name) {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === "function" ? [entry] : entry.slice();
}

/** @param {any} emitter @param {EventName} name @param {Listener} listener @param {boolean} goesFirst */
function add(emitter, name, listener, goesFirst) {
  validateFunction(listener, "listener");
  if (emitter._events === undefined) forgetListeners(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit("newListener", name, listener.listener ?? listener);
  const events = emitter._events;
  let entry = events[name];
  if (entry === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof entry === "function") entry = goesFirst ? [listener, entry] : [entry, listener];
  else if (goesFirst) entry = withWarningOf(entry, [listener, ...entry]);
  else entry.push(listener);
  events[name] = entry;
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (limit > 0 && entry.length > limit && !entry.warned) {
    entry.warned = true;
    require("internal/events/reports").warnOfLeak(emitter, name, entry.length, limit);
  }
  return emitter;
}

/** An event is warned of once, however its array is replaced. @param {any} old @param {any} replacement */
function withWarningOf(old, replacement) {
  if (old.warned) replacement.warned = true;
  return replacement;
}

/** @param {any} emitter @param {EventName} name @param {Function} listener @returns {Listener} */
function onlyOnce(emitter, name, listener) {
  validateFunction(listener, "listener");
  let hasRun = false;
  function wrapper(/** @type {any[]} */ ...values) {
    if (hasRun) return undefined;
    hasRun = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, values);
  }
  wrapper.listener = listener;
  return wrapper;
}

/** @param {any} emitter @param {any} result @param {EventName} name @param {any[]} values */
function captureRejection(emitter, result, name, values) {
  if (!emitter[kCapture] || typeof result?.then !== "function") return;
  result.then(undefined, (/** @type {unknown} */ error) =>
    require("process").nextTick(() => {
      if (typeof emitter[captureRejectionSymbol] === "function") {
        emitter[captureRejectionSymbol](error, name, ...values);
        return;
      }
      // A failing listener of "error" would otherwise be called for ever.
      emitter[kCapture] = false;
      try {
        emitter.emit("error", error);
      } finally {
        emitter[kCapture] = true;
      }
    }),
  );
}

/** @type {any} */
EventEmitter.prototype._events = undefined;
EventEmitter.prototype._eventsCount = 0;
/** @type {number | undefined} */
EventEmitter.prototype._maxListeners = undefined;
Object.defineProperty(EventEmitter.prototype, kCapture, { value: false, writable: true });

/** @param {number} limit */
EventEmitter.prototype.setMaxListeners = function setMaxListeners(limit) {
  validateNumber(limit, "setMaxListeners", 0);
  this._maxListeners = limit;
  return this;
};

EventEmitter.prototype.getMaxListeners = function getMaxListeners() {
  return this._maxListeners ?? defaultMaxListeners;
};

/** @param {EventName} name @param {any[]} values @returns {boolean} */
EventEmitter.prototype.emit = function emit(name, ...values) {
  if (name === "error") {
    if (this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...values);
    if (this._events?.error === undefined) throw require("internal/events/reports").unhandled(values[0]);
  }
  const entry = this._events?.[name];
  if (entry === undefined) return false;
  if (typeof entry === "function") {
    const result = entry.apply(this, values);
    if (result !== undefined) captureRejection(this, result, name, values);
    return true;
  }
  for (let index = 0, count = entry.length; index < count; index++) {
    const result = entry[index].apply(this, values);
    if (result !== undefined) captureRejection(this, result, name, values);
  }
  return true;
};

/** @param {EventName} name @param {Function} listener @returns {any} */
EventEmitter.prototype.addListener = function addListener(name, listener) {
  return add(this, name, listener, false);
};
EventEmitter.prototype.on = EventEmitter.prototype.addListener;

/** @param {EventName} name @param {Function} listener @returns {any} */
EventEmitter.prototype.prependListener = function prependListener(name, listener) {
  return add(this, name, listener, true);
};

/** @param {EventName} name @param {Function} listener */
EventEmitter.prototype.once = function once(name, listener) {
  this.on(name, onlyOnce(this, name, listener));
  return this;
};

/** @param {EventName} name @param {Function} listener */
EventEmitter.prototype.prependOnceListener = function prependOnceListener(name, listener) {
  this.prependListener(name, onlyOnce(this, name, listener));
  return this;
};

/** @param {EventName} name @param {Function} listener */
EventEmitter.prototype.removeListener = function removeListener(name, listener) {
  validateFunction(listener, "listener");
  const events = this._events;
  const listeners = listenersOf(this, name);
  const index = listeners.findLastIndex((known) => known === listener || known.listener === listener);
  if (index < 0) return this;
  const [removed] = listeners.splice(index, 1);
  if (listeners.length === 0) {
    delete events[name];
    this._eventsCount--;
  } else {
    events[name] = listeners.length === 1 ? listeners[0] : withWarningOf(events[name], listeners);
  }
  if (events.removeListener !== undefined) this.emit("removeListener", name, removed.listener ?? removed);
  return this;
};
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

/** @param {EventName[]} names One name, or none for all events. */
EventEmitter.prototype.removeAllListeners = function removeAllListeners(...names) {
  if (names.length === 0) {
    if (this._events?.removeListener !== undefined) {
      for (const name of Reflect.ownKeys(this._events)) if (name !== "removeListener") this.removeAllListeners(name);
      this.removeAllListeners("removeListener");
    }
    forgetListeners(this);
  } else if (this._events?.removeListener !== undefined) {
    for (const listener of listenersOf(this, names[0]).reverse()) this.removeListener(names[0], listener);
  } else if (this._events?.[names[0]] !== undefined) {
    delete this._events[names[0]];
    this._eventsCount--;
  }
  return this;
};

/** @param {EventName} name */
EventEmitter.prototype.listeners = function listeners(name) {
  return listenersOf(this, name).map((listener) => listener.listener ?? listener);
};

/** @param {EventName} name */
EventEmitter.prototype.rawListeners = function rawListeners(name) {
  return listenersOf(this, name);
};

/** @param {EventName} name @param {Function} [listener] @returns {number} */
EventEmitter.prototype.listenerCount = function listenerCount(name, listener) {
  if (listener)
    return listenersOf(this, name).filter((known) => known === listener || known.listener === listener).length;
  const entry = this._events?.[name];
  if (entry === undefined) return 0;
  return typeof entry === "function" ? 1 : entry.length;
};

EventEmitter.prototype.eventNames = function eventNames() {
  return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
};

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.usingDomains = false;
EventEmitter.errorMonitor = errorMonitor;
EventEmitter.captureRejectionSymbol = captureRejectionSymbol;

/** @param {any} emitter @param {EventName} name @returns {number} */
EventEmitter.listenerCount = function listenerCount(emitter, name) {
  return (emitter.listenerCount ?? EventEmitter.prototype.listenerCount).call(emitter, name);
};

Object.defineProperties(EventEmitter, {
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) {
      validateNumber(limit, "defaultMaxListeners", 0);
      defaultMaxListeners = limit;
    },
  },
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[kCapture],
    set(captures) {
      validateBoolean(captures, "EventEmitter.captureRejections");
      EventEmitter.prototype[kCapture] = captures;
    },
  },
});

const HELPERS = ["once", "on", "getEventListeners", "getMaxListeners", "setMaxListeners", "addAbortListener"];
forwardLazily(EventEmitter, HELPERS, () => require("internal/events/helpers"));
defineLazy(EventEmitter, "EventEmitterAsyncResource", () => require("internal/events/async_resource"), false);

module.exports = EventEmitter;
