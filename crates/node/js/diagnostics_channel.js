// `node:diagnostics_channel`: named channels on which libraries report what they do.

const { nextTick } = require("internal/loop");
const { typeError, validateFunction, validateObject } = require("internal/validators");

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

/** A subscriber's error must not disturb the publisher, so it is thrown later. @param {unknown} error */
function throwLater(error) {
  nextTick(() => {
    throw error;
  });
}

class Channel {
  /** Replaced at each change, so that `publish` can walk it. @type {Function[]} */
  #subscribers = [];
  /** Each storage, with what makes its store of a message. @type {Map<any, Function | undefined>} */
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  /** @param {Function} subscriber */
  subscribe(subscriber) {
    validateFunction(subscriber, "subscription");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Function} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @param {unknown} storage @param {Function} [transform] */
  bindStore(storage, transform) {
    this.#stores.set(storage, transform);
  }

  /** @param {unknown} storage */
  unbindStore(storage) {
    return this.#stores.delete(storage);
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @param {unknown} message @param {Function} callback @param {unknown} [receiver] @param {unknown[]} values */
  runStores(message, callback, receiver, ...values) {
    let run = () => {
      this.publish(message);
      return callback.apply(receiver, values);
    };
    for (const [storage, transform] of this.#stores) {
      try {
        run = storage.run.bind(storage, transform ? transform(message) : message, run);
      } catch (error) {
        throwLater(error);
      }
    }
    return run();
  }
}

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol") throw typeError("channel", ["string", "symbol"], name);
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return channels.get(name);
}

const STAGES = ["start", "end", "asyncStart", "asyncEnd", "error"];

/**
 * Runs `action` between the "start" and "end" messages.
 * @param {any} tracing @param {any} context @param {Function} action
 */
function trace(tracing, context, action) {
  return tracing.start.runStores(context, () => {
    try {
      return action();
    } catch (error) {
      recordOutcome(tracing, context, true, error);
      throw error;
    } finally {
      tracing.end.publish(context);
    }
  });
}

/** @param {any} tracing @param {any} context @param {boolean} hasFailed @param {unknown} outcome */
function recordOutcome(tracing, context, hasFailed, outcome) {
  context[hasFailed ? "error" : "result"] = outcome;
  if (hasFailed) tracing.error.publish(context);
}

class TracingChannel {
  /** @param {string | Record<string, Channel>} source A name, or a channel for each stage. */
  constructor(source) {
    if (typeof source !== "string") validateObject(source, "nameOrChannels");
    for (const stage of STAGES)
      this[stage] = typeof source === "string" ? channel(`tracing:${source}:${stage}`) : source[stage];
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  /** @param {Record<string, Function>} handlers */
  subscribe(handlers) {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  /** @param {Record<string, Function>} handlers */
  unsubscribe(handlers) {
    return STAGES.map((stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage])).every(Boolean);
  }

  /** @param {Function} action @param {any} [context] @param {unknown} [receiver] @param {unknown[]} values */
  traceSync(action, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return action.apply(receiver, values);
    return trace(this, context, () => (context.result = action.apply(receiver, values)));
  }

  /** @param {Function} action @param {any} [context] @param {unknown} [receiver] @param {unknown[]} values */
  tracePromise(action, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return action.apply(receiver, values);
    /** @param {boolean} hasFailed */
    const onSettled = (hasFailed) => (/** @type {unknown} */ outcome) => {
      recordOutcome(this, context, hasFailed, outcome);
      this["asyncStart"].publish(context);
      this["asyncEnd"].publish(context);
      if (hasFailed) throw outcome;
      return outcome;
    };
    return trace(this, context, () =>
      Promise.resolve(action.apply(receiver, values)).then(onSettled(false), onSettled(true)),
    );
  }

  /**
   * @param {Function} action @param {number} [position] @param {any} [context] @param {unknown} [receiver]
   * @param {any[]} values
   */
  traceCallback(action, position = -1, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return action.apply(receiver, values);
    const callback = values.at(position);
    validateFunction(callback, "callback");
    const tracing = /** @type {any} */ (this);
    function traced(/** @type {unknown[]} */ ...results) {
      recordOutcome(tracing, context, Boolean(results[0]), results[0] || results[1]);
      return tracing.asyncStart.runStores(context, () => {
        try {
          return callback.apply(this, results);
        } finally {
          tracing.asyncEnd.publish(context);
        }
      });
    }
    return trace(this, context, () => action.apply(receiver, values.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (/** @type {string | symbol} */ name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (/** @type {string | symbol} */ name, /** @type {Function} */ subscriber) =>
    channel(name).subscribe(subscriber),
  unsubscribe: (/** @type {string | symbol} */ name, /** @type {Function} */ subscriber) =>
    channel(name).unsubscribe(subscriber),
  tracingChannel: (/** @type {any} */ source) => new TracingChannel(source),
};
