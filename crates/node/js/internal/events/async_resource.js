// `EventEmitterAsyncResource`: an emitter whose listeners run in the context in which it was made.

const EventEmitter = require("events");
const { AsyncResource } = require("async_hooks");

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {any} [options] */
  constructor(options) {
    super(options);
    const name = typeof options === "string" ? options : (options?.name ?? new.target.name);
    this.#resource = Object.assign(new AsyncResource(name), { eventEmitter: this });
  }

  /** @param {string | symbol} name @param {any[]} values @returns {boolean} */
  emit(name, ...values) {
    return this.#resource.runInAsyncScope(super.emit, this, name, ...values);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = EventEmitterAsyncResource;
