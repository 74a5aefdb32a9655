// The errors of system calls. A binding reports one as a negative number, which is node's `errno`.

/** @typedef {Error & { code: string, errno: number, syscall: string, [detail: string]: any }} SystemError */

/** Where node's words differ from the system's. @type {Record<string, string>} */
const WORDING = {
  EAGAIN: "resource temporarily unavailable",
  EBADF: "bad file descriptor",
  EBUSY: "resource busy or locked",
  EEXIST: "file already exists",
  EISDIR: "illegal operation on a directory",
  ELOOP: "too many symbolic links encountered",
  ENAMETOOLONG: "name too long",
  ENOMEM: "not enough memory",
  ENOTTY: "inappropriate ioctl for device",
  ESPIPE: "invalid seek",
  EXDEV: "cross-device link not permitted",
};

/** The code and the message of each `errno`. @type {Map<number, [string, string]>} */
const errors = new Map([[-4095, ["EOF", "end of file"]]]);
/** The positive number of each code. @type {Record<string, number>} */
const numbers = Object.create(null);
for (const [number, code, description] of binding("os").errors()) {
  errors.set(-number, [code, WORDING[code] ?? description.toLowerCase()]);
  numbers[code] = number;
}

/** @param {number} errno */
const describe = (errno) => errors.get(errno) ?? ["UNKNOWN", "unknown error"];

/**
 * The error of a call on files, such as "ENOENT: no such file or directory, open 'a'".
 * @param {number} errno @param {string} syscall @param {unknown} [path] @param {unknown} [dest]
 * @returns {SystemError}
 */
function fileError(errno, syscall, path, dest) {
  const [code, description] = describe(errno);
  const names = (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  /** @type {SystemError} */
  const error = Object.assign(new Error(`${code}: ${description}, ${syscall}${names}`), { errno, code, syscall });
  if (path !== undefined) error.path = String(path);
  if (dest !== undefined) error.dest = String(dest);
  return error;
}

/**
 * The error of any other call, such as "kill ESRCH".
 * @param {number} errno @param {string} syscall
 * @returns {SystemError}
 */
function callError(errno, syscall) {
  const [code] = describe(errno);
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

module.exports = { errors, numbers, fileError, callError };
