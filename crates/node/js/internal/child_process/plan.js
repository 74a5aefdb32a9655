// Turns the arguments of `spawn` and its kin into what the binding takes.

const { toPathString } = require("internal/fs/arguments");
const { AS_NODE, CHANNEL } = require("internal/process/environment");
const { validateInteger, validateObject, validateString, typeError, valueError } = require("internal/validators");
const process = require("process");

const DEFAULT_SHELL = process.platform === "win32" ? (process.env.ComSpec ?? "cmd.exe") : "/bin/sh";

/**
 * @typedef {object} Plan
 * @property {string} file
 * @property {string[]} args With the program's name first.
 * @property {string[]} environment Names and values, by turns.
 * @property {(number | "pipe" | "ignore")[]} connections By the child's descriptor.
 * @property {number} channel Which of them carries messages, or -1.
 * @property {string} [cwd]
 * @property {boolean} detached
 * @property {boolean} verbatim Whether Windows gets the arguments without quotes.
 * @property {number} [uid]
 * @property {number} [gid]
 * @property {Record<string, any>} options
 */

/** @param {string} text @param {string} name */
function checkText(text, name) {
  validateString(text, name);
  if (text.includes("\0")) throw valueError(name, text, "must be a string without null bytes");
  return text;
}

/** @param {any} choice @param {number} index @returns {number | "pipe" | "ignore"} */
function toConnection(choice, index) {
  if (choice === undefined || choice === null) return index < 3 ? "pipe" : "ignore";
  if (choice === "pipe" || choice === "overlapped" || choice === "ipc") return "pipe";
  if (choice === "ignore") return choice;
  if (choice === "inherit") return index;
  const fd = typeof choice === "number" ? choice : choice.fd;
  if (typeof fd !== "number") throw valueError("stdio", choice);
  return fd;
}

/** Inherited names count too, as in node. @param {Record<string, unknown>} variables */
function toEnvironment(variables) {
  const environment = [];
  for (const name in variables) {
    const value = variables[name];
    if (value !== undefined) environment.push(checkText(name, "options.env"), checkText(`${value}`, `options.env['${name}']`));
  }
  return environment;
}

/** @param {string} file @param {any} [args] @param {any} [options] @returns {Plan} */
module.exports = function makePlan(file, args, options) {
  if (checkText(file, "file") === "") throw valueError("file", file, "cannot be empty");
  if (args !== undefined && args !== null && !Array.isArray(args)) {
    if (typeof args !== "object") throw typeError("args", "object", args);
    options = args;
    args = [];
  }
  options ??= {};
  validateObject(options, "options");
  if (options.timeout !== undefined && options.timeout !== null) validateInteger(options.timeout, "timeout", 0);
  args = (args ?? []).map((/** @type {unknown} */ word, /** @type {number} */ index) => checkText(`${word}`, `args[${index}]`));

  const environment = toEnvironment(options.env ?? process.env);
  // Programs start `process.execPath` as they would start node.
  const startsThisProgram = [file, ...args].some((word) => word.includes(process.execPath));
  if (startsThisProgram) environment.push(AS_NODE, "1");
  let verbatim = Boolean(options.windowsVerbatimArguments);
  const shell = typeof options.shell === "string" ? checkText(options.shell, "options.shell") : DEFAULT_SHELL;
  if (options.shell && process.platform === "win32" && /(^|\\)cmd(\.exe)?$/i.test(shell)) {
    args = ["/d", "/s", "/c", `"${[file, ...args].join(" ")}"`];
    file = shell;
    verbatim = true;
  } else if (options.shell) {
    args = ["-c", [file, ...args].join(" ")];
    file = shell;
  }

  const stdio = options.stdio ?? "pipe";
  const choices = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  const channel = choices.indexOf("ipc");
  if (channel >= 0 && channel < 3) throw valueError("stdio", stdio, "must have 'ipc' after the three standard streams");
  // execa asks for it always, though few children have a channel.
  if (channel >= 0 && options.serialization === "advanced") {
    require("internal/util").unsupported('the "advanced" serialization')();
  }
  if (channel >= 0) environment.push(CHANNEL, String(channel));

  return {
    file,
    args: [options.argv0 ?? file, ...args],
    environment,
    connections: Array.from({ length: Math.max(choices.length, 3) }, (_, index) => toConnection(choices[index], index)),
    channel,
    cwd: options.cwd ? toPathString(options.cwd, "options.cwd") : undefined,
    detached: Boolean(options.detached),
    verbatim,
    uid: options.uid,
    gid: options.gid,
    options,
  };
};
