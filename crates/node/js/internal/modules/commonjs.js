// CommonJS: `Module`, `require` and their cache.
//
// Tools replace `Module._load`, `Module._resolveFilename`, `Module._extensions` and `module._compile` to change how code is
// loaded. So each step calls the next through those properties, as node does.

const loader = binding("loader");

/** @typedef {{ paths?: string[] }} ResolveOptions */

/** @type {Module | undefined} */
let mainModule;
/** What each request in each folder resolved to. It holds for as long as that file stays in the cache. */
const resolved = new Map();

const isWindows = binding("os").platform === "win32";
const SEPARATOR = isWindows ? "\\" : "/";
const PACKAGES = `${SEPARATOR}node_modules`;
const PATH_START = isWindows ? /^(\.\.?([\\/]|$)|([a-z]:)?[\\/])/i : /^(\.\.?(\/|$)|\/)/;

/** Most programs get by without loading `node:path`. @param {string} filename @returns {string} */
function folderOf(filename) {
  if (isWindows) return require("path").dirname(filename);
  return filename.slice(0, filename.lastIndexOf("/")) || (filename[0] === "/" ? "/" : ".");
}

/** @param {string} request */
const isPath = (request) => PATH_START.test(request);

/** @constructor @param {string} [id] @param {Module | null} [parent] */
function Module(id = "", parent = undefined) {
  this.id = id;
  this.path = folderOf(id);
  /** @type {any} */
  this.exports = {};
  /** @type {string | null} */
  this.filename = null;
  this.loaded = false;
  /** @type {Module[]} */
  this.children = [];
  /** @type {string[]} */
  this.paths = undefined;
  this.parent = parent;
  Object.defineProperty(this, "parent", { enumerable: false });
  parent?.children?.push(this);
}

/** @type {Record<string, Module>} */
Module._cache = Object.create(null);
/** @type {Record<string, string>} */
Module._pathCache = Object.create(null);
/** @type {Record<string, (module: Module, filename: string) => void>} */
Module._extensions = Object.create(null);

/** The `node_modules` folders that a bare name is looked for in. @param {string} from */
Module._nodeModulePaths = function (from) {
  const paths = [];
  let folder = !isWindows && from[0] === "/" && !/\/(\.|\/|$)/.test(from) ? from : require("path").resolve(from);
  for (; folderOf(folder) !== folder; folder = folderOf(folder)) {
    if (!folder.endsWith(PACKAGES)) paths.push(folder + PACKAGES);
  }
  paths.push(`${folder}node_modules`);
  return paths;
};

/** Looks for `request` in each of the folders, as a path or as the name of a package. @param {string} request @param {string[]} folders */
Module._findPath = function (request, folders) {
  for (const folder of isPath(request) && request[0] !== "." ? [SEPARATOR] : folders) {
    const isPackage = !isPath(request) && folder.endsWith(PACKAGES);
    const found = isPackage ? find(request, folderOf(folder)) : find(isPath(request) ? request : `./${request}`, folder);
    if (found !== undefined) return found;
  }
  return false;
};

/** @param {string} request @param {string} folder @returns {string | undefined} */
function find(request, folder) {
  return loader.resolve(request, folder, Object.keys(Module._extensions).join("/"));
}

/** @param {string} request @param {Module} [parent] @param {boolean} [_isMain] @param {ResolveOptions} [options] */
Module._resolveFilename = function (request, parent, _isMain, options) {
  if (loader.isBuiltin(request)) return request;
  const home = parent?.filename ? folderOf(parent.filename) : ".";
  for (const folder of options?.paths ?? [home]) {
    const found = find(request, folder);
    if (found !== undefined) return found;
  }
  if (options?.paths === undefined && parent?.paths && !isPath(request)) {
    // A program may have added folders of its own.
    const usual = Module._nodeModulePaths(home);
    const found = Module._findPath(request, parent.paths.filter((folder) => !usual.includes(folder)));
    if (found) return found;
  }
  throw notFound(request, parent);
};

/** @param {string} request @param {Module} [parent] */
function notFound(request, parent) {
  if (request.startsWith("node:")) {
    return Object.assign(new Error(`No such built-in module: ${request}`), { code: "ERR_UNKNOWN_BUILTIN_MODULE" });
  }
  const requireStack = [];
  for (let module = parent; module; module = module.parent) requireStack.push(module.filename ?? module.id);
  const importers = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join("\n- ")}` : "";
  const error = new Error(`Cannot find module '${request}'${importers}`);
  return Object.assign(error, { code: "MODULE_NOT_FOUND", requireStack });
}

/** @param {string} request @param {Module | null} [parent] @param {boolean} [isMain] */
Module._load = function (request, parent, isMain) {
  const key = `${parent?.path}\0${request}`;
  let filename = resolved.get(key);
  if (filename === undefined || Module._cache[filename] === undefined) {
    filename = Module._resolveFilename(request, parent, isMain);
    if (parent?.filename) resolved.set(key, filename);
  }
  const known = Module._cache[filename];
  if (known !== undefined) {
    if (parent?.children?.includes(known) === false) parent.children.push(known);
    return known.exports;
  }
  return loader.builtin(filename) ?? loadFile(filename, parent, isMain).exports;
};

/** @param {string} filename @param {Module | null} [parent] @param {boolean} [isMain] */
function loadFile(filename, parent, isMain) {
  const module = new Module(filename, parent);
  if (isMain) {
    mainModule = module;
    module.id = ".";
  }
  Module._cache[filename] = module;
  let hasLoaded = false;
  try {
    module.load(filename);
    hasLoaded = true;
  } finally {
    if (!hasLoaded) {
      delete Module._cache[filename];
      const index = parent?.children?.indexOf(module) ?? -1;
      if (index >= 0) parent.children.splice(index, 1);
    }
  }
  return module;
}

/** The longest ending of a file's name that has a handler. @param {string} filename */
function extensionOf(filename) {
  const name = filename.slice(filename.lastIndexOf(SEPARATOR) + 1);
  for (let dot = name.indexOf(".", 1); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    if (Module._extensions[name.slice(dot)]) return name.slice(dot);
  }
  return ".js";
}

/** @param {string} filename */
Module.prototype.load = function (filename) {
  this.filename = filename;
  this.paths = Module._nodeModulePaths(folderOf(filename));
  Module._extensions[extensionOf(filename)](this, filename);
  this.loaded = true;
};

/** @param {string} id */
Module.prototype.require = function (id) {
  if (typeof id !== "string" || id === "") checkRequest(id, "id");
  return Module._load(id, this, false);
};

/** @param {unknown} request @param {string} name */
function checkRequest(request, name) {
  require("internal/validators").validateString(request, name);
  if (request === "") throw new (require("internal/errors").codes.ERR_INVALID_ARG_VALUE)(name, "", "must be a non-empty string");
}

/** @param {Module} module */
function makeRequire(module) {
  /** @param {string} id */
  function require(id) {
    return module.require(id);
  }
  /** @param {string} request @param {ResolveOptions} [options] */
  require.resolve = function resolve(request, options) {
    if (typeof request !== "string") checkRequest(request, "request");
    return Module._resolveFilename(request, module, false, options);
  };
  Object.assign(require.resolve, { paths: (/** @type {string} */ request) => Module._resolveLookupPaths(request, module) });
  require.main = mainModule;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

/** @param {string} request @param {Module} parent */
Module._resolveLookupPaths = function (request, parent) {
  if (loader.isBuiltin(request)) return null;
  return request[0] === "." && isPath(request) ? [parent.filename ? folderOf(parent.filename) : "."] : [...parent.paths];
};

/** @param {Module} module @param {string} filename @param {Function | undefined} body Nothing, for an ES module. */
function run(module, filename, body) {
  if (body !== undefined) {
    return body.call(module.exports, module.exports, makeRequire(module), module, filename, folderOf(filename));
  }
  module.exports = loader.requireModule(filename, module === mainModule);
}

/** @param {string} content @param {string} filename @param {string} [format] */
function compile(content, filename, format) {
  return run(this, filename, loader.compileText(filename, content, format !== undefined));
}
Module.prototype._compile = compile;

Module._extensions[".js"] = function (module, filename) {
  // Unless something wants to see it, the source need not become a string.
  if (module._compile === compile) run(module, filename, loader.compileFile(filename));
  else module._compile(loader.read(filename), filename, loader.formatOf(filename));
};

Module._extensions[".json"] = function (module, filename) {
  const text = loader.read(filename);
  try {
    module.exports = JSON.parse(text);
  } catch (error) {
    error.message = `${filename}: ${error.message}`;
    throw error;
  }
};

Module._extensions[".node"] = function (_module, filename) {
  const error = new Error(`minijs does not have native add-ons, and cannot load ${filename}`);
  throw Object.assign(error, { code: "ERR_DLOPEN_FAILED" });
};

/** A module that stands for a file without loading it. @param {string} filename */
function standIn(filename) {
  const module = new Module(filename);
  module.filename = filename;
  module.paths = Module._nodeModulePaths(folderOf(filename));
  return module;
}

module.exports = {
  Module,
  makeRequire,
  standIn,
  mainModule: () => mainModule,

  /** The `exports` of a file that an ES module imports, or that is the program. @param {string} filename @param {boolean} isMain */
  load: (filename, isMain) => (Module._cache[filename] ?? loadFile(filename, isMain ? null : undefined, isMain)).exports,

  /** Gives code from the command line what a module would have. @param {string} filename */
  defineGlobals(filename) {
    const module = standIn(filename);
    const names = { module, exports: module.exports, require: makeRequire(module) };
    Object.assign(globalThis, names, { __filename: filename.slice(filename.lastIndexOf("/") + 1), __dirname: "." });
  },
};
