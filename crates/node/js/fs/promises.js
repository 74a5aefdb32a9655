// `node:fs/promises`.

const { toOptions } = require("internal/fs/arguments");
const operations = require("internal/fs/operations");
const { promised } = require("internal/fs/promised");
const { forwardLazily } = require("internal/util");

const PLAIN = /** @type {const} */ ([
  ...["access", "chmod", "chown", "copyFile", "lchown", "link", "lstat", "lutimes", "mkdir", "mkdtemp", "opendir"],
  ...["readdir", "readlink", "realpath", "rename", "rm", "rmdir", "stat", "statfs", "symlink", "truncate", "unlink", "utimes"],
]);

/** @type {any} */
const promises = { constants: require("internal/fs/constants") };
module.exports = promises;

for (const name of PLAIN) {
  promises[name] = { [name]: (/** @type {unknown[]} */ ...values) => promised(name, values) }[name];
}

/** A path or a descriptor, given one of those or a `FileHandle`. @param {any} file */
const unwrap = (file) => (typeof file?.fd === "number" ? file.fd : file);

/** @param {unknown} path @param {unknown} flags @param {unknown} mode */
promises.open = async function open(path, flags, mode) {
  return new (require("internal/fs/file_handle"))(await promised("open", [path, flags, mode]));
};

/** @param {unknown} file @param {unknown} options */
promises.readFile = function readFile(file, options) {
  return promised("readFile", [unwrap(file), options]);
};

/** Makes `writeFile` or `appendFile`, which also take what can be iterated. @param {string} name @param {string} usualFlag */
function fileWriter(name, usualFlag) {
  return async (/** @type {any} */ file, /** @type {any} */ data, /** @type {any} */ options) => {
    const target = unwrap(file);
    const isSequence = typeof data === "object" && !ArrayBuffer.isView(data) && (data?.[Symbol.iterator] || data?.[Symbol.asyncIterator]);
    if (!isSequence) return promised(name, [target, data, options]);
    const { flag, mode } = toOptions(options);
    const fd = typeof target === "number" ? target : operations.open(target, flag ?? usualFlag, mode);
    try {
      for await (const chunk of data) await promised(name, [fd, chunk, options]);
    } finally {
      if (fd !== target) operations.close(fd);
    }
  };
}
promises.writeFile = fileWriter("writeFile", "w");
promises.appendFile = fileWriter("appendFile", "a");

/** @param {any} source @param {any} destination @param {object} [options] */
promises.cp = (source, destination, options) => require("internal/fs/copy").copy(source, destination, options);

/** @param {string | string[]} pattern @param {object} [options] */
promises.glob = async function* glob(pattern, options) {
  yield* require("internal/fs/glob")(pattern, options);
};

forwardLazily(promises, ["watch"], () => require("internal/fs/watch").promises);
