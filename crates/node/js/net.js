// `node:net`. There are no sockets, but addresses can be told apart.

const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const IPV4 = new RegExp(`^${OCTET}(\\.${OCTET}){3}$`);

/** @param {string} text */
const isIPv4 = (text) => IPV4.test(text);

/** @param {string} text */
function isIPv6(text) {
  const address = String(text).replace(/%[\w.:-]+$/, "");
  return /^[\da-f:.]+$/i.test(address) && URL.canParse(`http://[${address}]`);
}

module.exports = {
  ...require("internal/absent")("net", "BlockList Server Socket SocketAddress Stream connect createConnection createServer"),
  isIPv4,
  isIPv6,
  isIP: (/** @type {string} */ text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
};
