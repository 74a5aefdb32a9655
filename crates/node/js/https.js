// `node:https`, which loads but cannot be used.

const { Agent } = require("http");

module.exports = { ...require("internal/absent")("https", "Server createServer get request"), Agent, globalAgent: new Agent() };
