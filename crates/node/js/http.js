// `node:http`. There are no requests and no servers. Packages make an agent as they load, so that is allowed.

const EventEmitter = require("events");
const { extend } = require("internal/util");

const REFUSED = "ClientRequest IncomingMessage OutgoingMessage Server ServerResponse createServer get request";
const METHODS = ["CONNECT", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE"];

/** @constructor @param {object} [options] */
function Agent(options) {
  EventEmitter.call(this);
  this.options = { ...options };
}
extend(Agent, EventEmitter);
/** It never has a connection to close. */
Agent.prototype.destroy = function () {};

module.exports = {
  ...require("internal/absent")("http", `${REFUSED} validateHeaderName validateHeaderValue`),
  Agent,
  globalAgent: new Agent(),
  METHODS,
  STATUS_CODES: {},
  maxHeaderSize: 16384,
};
