// Converts between paths and `file:` URLs.

const { typeError, validateString, valueError } = require("internal/validators");

/** @typedef {{ windows?: boolean }} Options */

/** @param {Options} [options] @returns {boolean} */
const isForWindows = (options) => options?.windows ?? require("process").platform === "win32";

/** Holds for a `URL` of any make, and not for the result of `url.parse`. @param {any} value */
function isURL(value) {
  return Boolean(value?.href && value.protocol) && value.auth === undefined && value.path === undefined;
}

/** @param {string} code @param {string} message */
function refusal(code, message) {
  return new (require("internal/errors").defineError(code, TypeError, "%s"))(message);
}

/** @param {any} given @param {Options} [options] @returns {string} */
function fileURLToPath(given, options) {
  const url = typeof given === "string" ? new URL(given) : given;
  if (!isURL(url)) throw typeError("path", ["string", "URL"], given);
  if (url.protocol !== "file:") throw refusal("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  const isWindows = isForWindows(options);
  if (!isWindows && url.hostname !== "") {
    throw refusal(
      "ERR_INVALID_FILE_URL_HOST",
      `File URL host must be "localhost" or empty on ${require("process").platform}`,
    );
  }
  if ((isWindows ? /%2f|%5c/i : /%2f/i).test(url.pathname)) {
    throw refusal(
      "ERR_INVALID_FILE_URL_PATH",
      `File URL path must not include encoded ${isWindows ? "\\ or " : ""}/ characters`,
    );
  }
  const path = decodeURIComponent(url.pathname);
  if (!isWindows) return path;
  if (url.hostname !== "") return `\\\\${require("punycode").toUnicode(url.hostname)}${path.replaceAll("/", "\\")}`;
  if (!/^\/[a-z]:/i.test(path)) throw refusal("ERR_INVALID_FILE_URL_PATH", "File URL path must be absolute");
  return path.slice(1).replaceAll("/", "\\");
}

/** Escapes what a URL's parser would drop, or read as something else. @param {string} path */
function escapePath(path) {
  return path.replace(
    /[\0- "#%?[\\\]^|~]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
}

/** @param {string} path @param {Options} [options] */
function pathToFileURL(path, options) {
  validateString(path, "path");
  if (!isForWindows(options)) {
    const resolved = require("path/posix").resolve(path);
    return new URL(`file://${escapePath(resolved)}${path.endsWith("/") && resolved !== "/" ? "/" : ""}`);
  }
  const ordinary = path.replace(/^\\\\\?\\UNC\\/, "\\\\").replace(/^\\\\\?\\/, "");
  if (/^\\\\[^\\]*$/.test(ordinary)) throw valueError("path", path, "Missing UNC resource path");
  const resolved = require("path/win32").resolve(ordinary).replaceAll("\\", "/");
  const tail = /[\\/]$/.test(path) && !resolved.endsWith("/") ? "/" : "";
  return new URL(`file:${resolved.startsWith("//") ? "" : "///"}${escapePath(resolved)}${tail}`);
}

module.exports = { isURL, fileURLToPath, pathToFileURL };
