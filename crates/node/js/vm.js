// `node:vm`. As in node, a context is no protection against the code that runs in it.

const { unsupported } = require("internal/util");
const { typeError, validateObject, validateString, validateUint32 } = require("internal/validators");
const Context = require("internal/vm_context");

const vm = binding("vm");

/** @typedef {string | Record<string, any>} Options A file name, or an object. */

const constants = Object.freeze({
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

/** By sandbox. @type {WeakMap<object, Context>} */
const contexts = new WeakMap();

/** @param {Options} [options] @returns {Record<string, any>} */
function toOptions(options = {}) {
  if (typeof options === "string") return { filename: options };
  validateObject(options, "options");
  return options;
}

/** @param {object} sandbox */
function contextOf(sandbox) {
  if (!isContext(sandbox)) throw typeError("contextifiedObject", "vm.Context", sandbox);
  return contexts.get(sandbox);
}

/** @param {object} sandbox */
function isContext(sandbox) {
  if (typeof sandbox !== "object" || sandbox === null) throw typeError("object", "object", sandbox);
  return contexts.has(sandbox);
}

/** @param {any} [sandbox] @param {Record<string, any>} [options] */
function createContext(sandbox = {}, options = {}) {
  if (options.codeGeneration?.strings === false) unsupported("vm's codeGeneration option")();
  if (sandbox !== constants.DONT_CONTEXTIFY && isContext(sandbox)) return sandbox;
  const context = new Context(sandbox === constants.DONT_CONTEXTIFY ? undefined : sandbox);
  contexts.set(context.sandbox, context);
  return context.sandbox;
}

/** Pads source so that its lines and columns are counted from the offsets. @param {string} code @param {Record<string, any>} options */
function shifted(code, { lineOffset = 0, columnOffset = 0 }) {
  validateString(code, "code");
  if (code.startsWith("#!")) return code;
  return "\n".repeat(Math.max(lineOffset, 0)) + " ".repeat(Math.max(columnOffset, 0)) + code;
}

class Script {
  #compiled;

  /** @param {string} code @param {Options} [options] */
  constructor(code, options) {
    const settings = toOptions(options);
    this.#compiled = vm.compile(settings.filename ?? "evalmachine.<anonymous>", shifted(`${code}`, settings));
    // The engine keeps its own cache of bytecode.
    if (settings.cachedData !== undefined) this.cachedDataRejected = true;
  }

  /** @param {unknown} realm @param {Options} [options] */
  #run(realm, options) {
    const { timeout } = toOptions(options);
    if (timeout !== undefined) validateUint32(timeout, "options.timeout", true);
    const result = vm.run(realm, this.#compiled, timeout);
    if (result === undefined) throw new (require("internal/system_codes").ERR_SCRIPT_EXECUTION_TIMEOUT)(timeout);
    return result[0];
  }

  /** @param {Options} [options] */
  runInThisContext(options) {
    return this.#run(undefined, options);
  }

  /** @param {object} sandbox @param {Options} [options] */
  runInContext(sandbox, options) {
    const context = contextOf(sandbox);
    context.enter();
    try {
      return this.#run(context.realm, options);
    } finally {
      context.leave();
    }
  }

  /** @param {object} [sandbox] @param {Options} [options] */
  runInNewContext(sandbox, options) {
    const codeGeneration = toOptions(options).contextCodeGeneration;
    return this.runInContext(createContext(sandbox, { codeGeneration }), options);
  }

  createCachedData() {
    return require("buffer").Buffer.alloc(0);
  }
}

/** @param {string} code @param {string[]} [parameters] @param {Record<string, any>} [options] */
function compileFunction(code, parameters = [], options = {}) {
  if (options.contextExtensions?.length > 0) unsupported("vm's contextExtensions option")();
  const context = options.parsingContext === undefined ? undefined : contextOf(options.parsingContext);
  context?.enter();
  return vm.compileFunction(context?.realm, options.filename ?? "", shifted(code, options), parameters);
}

module.exports = {
  Script,
  constants,
  createContext,
  isContext,
  compileFunction,
  /** @param {string} code @param {Options} [options] */
  createScript: (code, options) => new Script(code, options),
  /** @param {string} code @param {Options} [options] */
  runInThisContext: (code, options) => new Script(code, options).runInThisContext(options),
  /** @param {string} code @param {object} sandbox @param {Options} [options] */
  runInContext: (code, sandbox, options) => new Script(code, options).runInContext(sandbox, options),
  /** @param {string} code @param {object} [sandbox] @param {Options} [options] */
  runInNewContext: (code, sandbox, options) => new Script(code, options).runInNewContext(sandbox, options),
  measureMemory: unsupported("vm.measureMemory"),
};
