// Every operation of `node:fs`, written once, as a synchronous function. The other styles are made from these: they do
// the work at once, and deliver the result in the next turn of the event loop.

module.exports = {
  ...require("internal/fs/contents"),
  ...require("internal/fs/attributes"),
  ...require("internal/fs/names"),
};
