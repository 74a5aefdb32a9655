// `node:path`: the flavour of this system.

module.exports = require("process").platform === "win32" ? require("path/win32") : require("path/posix");
