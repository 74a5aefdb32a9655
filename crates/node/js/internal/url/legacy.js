// `url.parse`, `url.format` and `url.resolve`: node's lenient URLs from before the standard, relative ones included.

const { defineError } = require("internal/errors");
const { typeError, validateString } = require("internal/validators");

const InvalidURL = defineError("ERR_INVALID_URL", TypeError, "Invalid URL");

const PARTS = [
  "protocol",
  "slashes",
  "auth",
  "host",
  "port",
  "hostname",
  "hash",
  "search",
  "query",
  "pathname",
  "path",
  "href",
];
/** The protocols that always have a host, and so two slashes. */
const HAS_HOST = /^(?:https?|ftp|gopher|file|wss?):?$/;

/** @param {string} character */
const percentEncode = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

/** @type {any} */
const Url = function Url() {
  for (const part of PARTS) this[part] = null;
};

/**
 * Reads the credentials, host and port at the start of `text`, and gives the rest.
 * @param {any} url @param {string} text @param {string} input
 */
function parseAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  let authority = text.slice(0, end).replace(/[\t\n\r]/g, "");
  const at = authority.lastIndexOf("@");
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  authority = authority.slice(at + 1);
  const hostEnd = authority.search(/[ "%';<>\\^`{|}]|$/);
  const [, name, port] = /^(.*?)(?::(\d*))?$/s.exec(authority.slice(0, hostEnd));
  const isIPv6 = name.startsWith("[") && name.endsWith("]");
  let hostname = name.length > 255 ? "" : name.toLowerCase();
  if (!isIPv6 && /[^\p{ASCII}]/u.test(hostname)) hostname = require("url").domainToASCII(hostname) || ":";
  if (!isIPv6 && /[\0:[\]]/.test(hostname)) throw Object.assign(new InvalidURL(), { input });
  url.port = port || null;
  url.host = port ? `${hostname}:${port}` : hostname;
  url.hostname = isIPv6 ? hostname.slice(1, -1) : hostname;
  const rest = authority.slice(hostEnd) + text.slice(end);
  return isIPv6 && rest[0] !== "/" ? `/${rest}` : rest;
}

/** @param {string} input @param {boolean} [parsesQuery] @param {boolean} [slashesDenoteHost] */
Url.prototype.parse = function parse(input, parsesQuery, slashesDenoteHost) {
  validateString(input, "url");
  let rest = input
    .replace(/^[\0- \xa0\ufeff]+|[\0- \xa0\ufeff]+$/g, "")
    .replace(/^[^?#]+/, (head) => head.replaceAll("\\", "/"));
  const isPlainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^\s#@]*$/.test(rest);
  this.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(this.protocol?.length ?? 0);

  if (this.protocol !== "javascript:" && !isPlainPath) {
    if (rest.startsWith("//") && (this.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      this.slashes = true;
      rest = parseAuthority(this, rest.slice(2), input);
    } else if (this.protocol && !HAS_HOST.test(this.protocol)) {
      rest = parseAuthority(this, rest, input);
    }
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percentEncode);
  }

  const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
  this.hash = hash ?? null;
  this.search = search ?? null;
  this.query = parsesQuery ? require("querystring").parse(search?.slice(1)) : (search?.slice(1) ?? null);
  this.pathname = pathname || (this.hostname && HAS_HOST.test(this.protocol) ? "/" : null);
  return complete(this);
};

/** Fills in the parts that are made of others. @param {any} url */
function complete(url) {
  url.path = (url.pathname ?? "") + (url.search ?? "") || null;
  url.href = url.format();
  return url;
}

Url.prototype.format = function format() {
  let protocol = this.protocol || "";
  if (protocol && !protocol.endsWith(":")) protocol += ":";
  let host = this.host || "";
  if (!host && this.hostname) {
    host = this.hostname.includes(":") && this.hostname[0] !== "[" ? `[${this.hostname}]` : this.hostname;
    if (this.port) host += `:${this.port}`;
  }
  if (host && this.auth) host = `${encodeURIComponent(this.auth).replaceAll("%3A", ":")}@${host}`;

  let pathname = (this.pathname || "").replace(/[#?]/g, percentEncode);
  if (this.slashes || (host && HAS_HOST.test(protocol))) {
    host = `//${host}`;
    if (pathname && pathname[0] !== "/") pathname = `/${pathname}`;
  } else if (protocol === "file:") {
    host = "//";
  }

  const search = this.search || (typeof this.query === "object" ? require("querystring").stringify(this.query) : "");
  /** @param {string | null} text @param {string} mark */
  const marked = (text, mark) => (!text || text[0] === mark ? text || "" : mark + text);
  return protocol + host + pathname + marked(search.replaceAll("#", "%23"), "?") + marked(this.hash, "#");
};

/** Removes "." and ".." segments. A relative path keeps those that lead above it. @param {string} path */
function removeDots(path) {
  const isAbsolute = path[0] === "/";
  const segments = path.split("/").slice(Number(isAbsolute));
  const kept = [];
  for (const segment of segments) {
    if (segment === ".") continue;
    if (segment !== "..") kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (!isAbsolute) kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1))) kept.push("");
  return (isAbsolute ? "/" : "") + kept.join("/");
}

/** RFC 3986, section 5.2. @param {any} given */
Url.prototype.resolveObject = function resolveObject(given) {
  const reference = parse(given, false, true);
  if (reference.protocol && reference.protocol !== this.protocol) return complete(Object.assign(new Url(), reference));
  const result = Object.assign(new Url(), this, { hash: reference.hash });
  const hasAuthority = reference.host !== null;
  let path = reference.pathname;
  if (hasAuthority) {
    if (reference.auth || reference.host !== this.host) result.auth = reference.auth;
    for (const part of ["slashes", "host", "port", "hostname"]) result[part] = reference[part];
    path ??= HAS_HOST.test(this.protocol) && reference.host ? "/" : null;
  } else if (path && path[0] !== "/") {
    path = (this.pathname ?? (this.host ? "/" : "")).replace(/[^/]*$/, "") + path;
  }
  if (hasAuthority || path) result.pathname = path && removeDots(path);
  if (hasAuthority || path || reference.search !== null)
    Object.assign(result, { search: reference.search, query: reference.query });
  return complete(result);
};

/** @param {any} reference @returns {string} */
Url.prototype.resolve = function resolve(reference) {
  return this.resolveObject(reference).format();
};

/** @param {any} input @param {boolean} [parsesQuery] @param {boolean} [slashesDenoteHost] */
function parse(input, parsesQuery, slashesDenoteHost) {
  return input instanceof Url ? input : new Url().parse(input, parsesQuery, slashesDenoteHost);
}

/** @param {any} url @returns {string} */
function format(url) {
  if (typeof url === "string") return parse(url).format();
  if (typeof url !== "object" || url === null) throw typeError("urlObject", ["Object", "string"], url);
  return Url.prototype.format.call(url);
}

/** @param {string} base @param {string} reference @returns {string} */
const resolve = (base, reference) => parse(base, false, true).resolve(reference);

/** @param {string} base @param {string} reference */
const resolveObject = (base, reference) => (base ? parse(base, false, true).resolveObject(reference) : reference);

module.exports = { Url, parse, format, resolve, resolveObject };
