// A context of `node:vm`: a new realm whose global object mirrors an object of the program's, the sandbox.
//
// The engine cannot intercept the global object. So each property of the sandbox gets an accessor there, and before and
// after each run the two are compared for properties that have come or gone.

const vm = binding("vm");

class Context {
  /** The names that have an accessor. @type {Set<PropertyKey>} */
  #mirrored = new Set();
  /** The realm's own globals, which the sandbox is not told of. @type {Set<PropertyKey>} */
  #builtIn;

  /** @param {any} [sandbox] Without one, the global object stands for itself. */
  constructor(sandbox) {
    const [realm, global] = vm.createRealm();
    this.realm = realm;
    this.global = global;
    this.sandbox = sandbox ?? global;
    // As in node, there is a console, which prints nothing.
    const silent = Object.keys(binding("runtime").console).map((name) => [name, () => {}]);
    Object.defineProperty(global, "console", { value: Object.fromEntries(silent), writable: true, configurable: true });
    this.#builtIn = new Set(Reflect.ownKeys(global));
  }

  /** @param {PropertyKey} name */
  #mirror(name) {
    const { sandbox, global } = this;
    const accessor = {
      get: () => (sandbox[name] === sandbox ? global : sandbox[name]),
      set: (/** @type {unknown} */ value) => void Reflect.set(sandbox, name, value),
      enumerable: Object.prototype.propertyIsEnumerable.call(sandbox, name),
      configurable: true,
    };
    if (Reflect.defineProperty(global, name, accessor)) this.#mirrored.add(name);
    // A `var` or a function declaration cannot become an accessor, so its value is copied.
    else Reflect.set(global, name, sandbox[name]);
  }

  /** Shows the realm what the program has done to the sandbox. */
  enter() {
    const { sandbox, global } = this;
    if (sandbox === global) return;
    for (const name of this.#mirrored) {
      if (name in sandbox) continue;
      this.#mirrored.delete(name);
      Reflect.deleteProperty(global, name);
    }
    for (let holder = sandbox; holder !== null && holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
      for (const name of Reflect.ownKeys(holder)) if (!this.#mirrored.has(name)) this.#mirror(name);
    }
  }

  /** Shows the sandbox what a script has done to the global object. */
  leave() {
    const { sandbox, global } = this;
    if (sandbox === global) return;
    for (const name of this.#mirrored) {
      if (!Object.hasOwn(global, name)) Reflect.deleteProperty(sandbox, name);
    }
    for (const name of Reflect.ownKeys(global)) {
      const descriptor = Object.getOwnPropertyDescriptor(global, name);
      if (this.#mirrored.has(name) ? !("value" in descriptor) : this.#builtIn.has(name)) continue;
      this.#mirrored.delete(name);
      Reflect.defineProperty(sandbox, name, { ...descriptor, configurable: true });
      if (descriptor.configurable && descriptor.writable) this.#mirror(name);
    }
  }
}

module.exports = Context;
