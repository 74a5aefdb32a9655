// `node:url`.

const { fileURLToPath, pathToFileURL } = require("internal/url/file");
const { defineLazy, forwardLazily } = require("internal/util");
const { validateObject } = require("internal/validators");

/** Empty for a domain that is not valid. @param {string} domain */
function domainToASCII(domain) {
  const text = `ws://${domain}`;
  return URL.canParse(text) ? new URL(text).hostname : "";
}

/** @param {string} domain @returns {string} */
function domainToUnicode(domain) {
  return require("punycode").toUnicode(domainToASCII(domain));
}

/**
 * @param {any} given @param {{ auth?: boolean, fragment?: boolean, search?: boolean, unicode?: boolean }} [options]
 * @returns {string}
 */
function format(given, options) {
  if (!(given instanceof URL)) return require("internal/url/legacy").format(given);
  if (options) validateObject(options, "options");
  const copy = new URL(given.href);
  if (!(options?.auth ?? true)) copy.username = copy.password = "";
  if (!(options?.fragment ?? true)) copy.hash = "";
  if (!(options?.search ?? true)) copy.search = "";
  return options?.unicode ? copy.href.replace(copy.hostname, domainToUnicode) : copy.href;
}

/** @param {any} given */
function urlToHttpOptions(given) {
  validateObject(given, "url");
  const { protocol, hash, search, pathname, href, port, username, password } = given;
  const hostname = given.hostname?.replace(/^\[(.*)\]$/, "$1");
  const options = {
    __proto__: null,
    ...given,
    protocol,
    hostname,
    hash,
    search,
    pathname,
    path: `${pathname ?? ""}${search ?? ""}`,
    href,
  };
  if (port !== "") options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

const url = { format, domainToASCII, domainToUnicode, fileURLToPath, pathToFileURL, urlToHttpOptions };
forwardLazily(url, ["parse", "resolve", "resolveObject"], () => require("internal/url/legacy"));
defineLazy(url, "Url", () => require("internal/url/legacy").Url);
for (const name of ["URL", "URLSearchParams"]) defineLazy(url, name, () => globalThis[name]);

module.exports = url;
