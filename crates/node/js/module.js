// `node:module`: the class of CommonJS modules, and what hangs on it.

const { Module, makeRequire, standIn } = /** @type {any} */ (require("internal/modules/commonjs"));
const { unsupported } = require("internal/util");

const loader = binding("loader");

/** @param {string | URL} location */
function toFilename(location) {
  if (typeof location === "string" && require("path").isAbsolute(location)) return location;
  if (String(location).startsWith("file:")) return require("url").fileURLToPath(location);
  const reason = "must be a file URL object, file URL string, or absolute path string";
  throw new (require("internal/errors").codes.ERR_INVALID_ARG_VALUE)("filename", location, reason);
}

/** @param {string | URL} location */
function createRequire(location) {
  const filename = toFilename(location);
  return makeRequire(standIn(filename.endsWith("/") || filename.endsWith(require("path").sep) ? `${filename}noop.js` : filename));
}

const wrapper = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];
const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

module.exports = Object.assign(Module, {
  Module,
  createRequire,
  builtinModules: loader.builtinNames(),
  isBuiltin: (/** @type {unknown} */ name) => typeof name === "string" && loader.isBuiltin(name),
  globalPaths: /** @type {string[]} */ ([]),
  wrapper,
  wrap: (/** @type {string} */ source) => wrapper[0] + source + wrapper[1],
  runMain: (main = require("process").argv[1]) => void Module._load(main, null, true),
  stripTypeScriptTypes: (/** @type {string} */ source) => loader.stripTypes(source),

  // The engine keeps its own cache of bytecode, which programs do not control.
  constants: { compileCacheStatus },
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
  getCompileCacheDir: () => /** @type {undefined} */ (undefined),
  flushCompileCache() {},

  // Stack traces apply source maps by themselves, and do not hand them out.
  findSourceMap: () => /** @type {undefined} */ (undefined),
  SourceMap: unsupported("module.SourceMap"),
  register: unsupported("module.register"),
  syncBuiltinESMExports: unsupported("module.syncBuiltinESMExports"),
});
