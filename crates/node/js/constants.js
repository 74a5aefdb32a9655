// `node:constants`, the old home of the constants of `node:os` and `node:fs`.

module.exports = {
  ...require("internal/system_error").numbers,
  ...require("internal/signals").numbers,
  ...require("internal/fs/constants"),
};
