// Writes two large programs that load much and run little, into the folder that is its argument.
// tools/compare-loading runs it.

/**
 * @param {number} count
 * @param {(index: number) => string} text
 */
const repeat = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("\n");

/** @param {number} id */
const someClass = (id) => `class Model${id} extends ${id % 10 ? `Model${id - 1}` : "Object"} {
  static kind = "model-${id}";
  #items = [];
  constructor(options = {}) {
    super();
    this.limit = options.limit ?? ${id};
  }
  get size() {
    return this.#items.length;
  }
  add(item) {
    if (this.size >= this.limit) throw new RangeError(\`\${this.constructor.kind} is full\`);
    this.#items.push({ ...item, at: Date.now() });
  }
  async save(store) {
    for (const [index, item] of this.#items.entries()) await store.put(index, JSON.stringify(item));
  }
}`;

/** @param {number} id */
const someModule = (id) => `${id}: function (module, exports, require) {
  "use strict";
  Object.defineProperty(exports, "__esModule", { value: true });
  var parent = require(${id >> 1});
  function format(value, options) {
    var parts = [];
    for (var key in value) if (Object.prototype.hasOwnProperty.call(value, key)) parts.push(key + "=" + value[key]);
    return parts.join((options && options.separator) || "&");
  }
  exports.format = format;
  exports.parse = function (text) {
    return text.split(/[&;]/).map(function (part) { return parent.format(part.split("=")); });
  };
},`;

const [folder] = Reflect.get(globalThis, "arguments");
writeFile(`${folder}/classes.js`, repeat(5000, someClass));
writeFile(
  `${folder}/module-table.js`,
  `(function (modules) {
  var loaded = {};
  function require(id) {
    if (!loaded[id]) modules[id]((loaded[id] = { exports: {} }), loaded[id].exports, require);
    return loaded[id].exports;
  }
  for (var id = 0; id < 8000; id += 8) require(id);
})({${repeat(8000, someModule)}});`,
);
