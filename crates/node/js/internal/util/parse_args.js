// `util.parseArgs`.

const { defineError } = require("internal/errors");
const { kEmptyObject } = require("internal/util");
const checks = require("internal/validators");

/** @typedef {{ type: "string" | "boolean", short?: string, multiple?: boolean, default?: any }} Option */
/**
 * @typedef {{ kind: string, index: number, name?: string, rawName?: string,
 *   value?: string, inlineValue?: boolean }} Token
 */

const BadValue = defineError("ERR_PARSE_ARGS_INVALID_OPTION_VALUE", TypeError, "%s");
const UnknownOption = defineError("ERR_PARSE_ARGS_UNKNOWN_OPTION", TypeError, (name, allowsPositionals) => {
  const hint =
    `. To specify a positional argument starting with a '-', place it at the end of the command ` +
    `after '--', as in '-- ${JSON.stringify(name)}`;
  return `Unknown option '${name}'${allowsPositionals ? hint : ""}`;
});
const UnexpectedPositional = defineError(
  "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL",
  TypeError,
  "Unexpected argument '%s'. This command does not take positional arguments",
);

/** @param {string} argument */
const looksLikeOption = (argument) => argument.length > 1 && argument[0] === "-";

/** @param {Option} option @param {string} name */
function validateOption(option, name) {
  checks.validateObject(option, name);
  if (option.type !== "string" && option.type !== "boolean")
    throw checks.typeError(`${name}.type`, "('string|boolean')", option.type);
  if (Object.hasOwn(option, "short")) {
    checks.validateString(option.short, `${name}.short`);
    if (option.short.length !== 1) throw checks.valueError(`${name}.short`, option.short, "must be a single character");
  }
  if (Object.hasOwn(option, "multiple")) checks.validateBoolean(option.multiple, `${name}.multiple`);
  if (option.default === undefined) return;
  const validate = option.type === "string" ? checks.validateString : checks.validateBoolean;
  if (!option.multiple) return validate(option.default, `${name}.default`);
  checks.validateArray(option.default, `${name}.default`);
  option.default.forEach((/** @type {unknown} */ item, /** @type {number} */ index) =>
    validate(item, `${name}.default[${index}]`),
  );
}

/** @param {string[]} args @param {Map<string, Option>} options */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let next = 0;

  /** @param {string} name */
  const takesValue = (name) => options.get(name)?.type === "string";

  /** @param {string} name @param {string} rawName @param {number} index @param {string | undefined} inline */
  function addOption(name, rawName, index, inline) {
    const value = inline ?? (takesValue(name) && next < args.length ? args[next++] : undefined);
    tokens.push({
      kind: "option",
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : inline !== undefined,
    });
  }

  let hasTerminated = false;
  while (next < args.length) {
    const index = next++;
    const argument = args[index];
    if (hasTerminated || !looksLikeOption(argument)) {
      tokens.push({ kind: "positional", index, value: argument });
    } else if (argument === "--") {
      tokens.push({ kind: "option-terminator", index });
      hasTerminated = true;
    } else if (argument[1] === "-") {
      const equals = argument.indexOf("=", 3);
      const rawName = equals < 0 ? argument : argument.slice(0, equals);
      addOption(rawName.slice(2), rawName, index, equals < 0 ? undefined : argument.slice(equals + 1));
    } else {
      // A group of letters, up to the first that takes a value.
      for (let place = 1; place < argument.length; place++) {
        const letter = argument[place];
        const name = [...options].find(([, option]) => option.short === letter)?.[0] ?? letter;
        addOption(name, `-${letter}`, index, (takesValue(name) && argument.slice(place + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

/** @param {Token} token @param {Option} option */
function checkUsage(token, option) {
  const usage = `${option.short ? `-${option.short}, ` : ""}--${token.name}`;
  if (option.type === "boolean") {
    if (token.value !== undefined) throw new BadValue(`Option '${usage}' does not take an argument`);
  } else if (token.value === undefined) {
    throw new BadValue(`Option '${usage} <value>' argument missing`);
  } else if (!token.inlineValue && looksLikeOption(token.value)) {
    const example = `'--${token.name}=-XYZ'${token.rawName.startsWith("--") ? "" : ` or '${token.rawName}-XYZ'`}`;
    throw new BadValue(
      `Option '${token.rawName}' argument is ambiguous.\n` +
        `Did you forget to specify the option argument for '${token.rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

function programArguments() {
  const { argv, execArgv } = /** @type {any} */ (require("process"));
  const hasNoScript = execArgv.some((/** @type {string} */ flag) => ["-e", "--eval", "-p", "--print"].includes(flag));
  return argv.slice(hasNoScript ? 1 : 2);
}

/** @param {any} [config] */
function parseArgs(config = kEmptyObject) {
  const args = config.args ?? programArguments();
  const strict = config.strict ?? true;
  const flags = {
    strict,
    allowPositionals: config.allowPositionals ?? !strict,
    tokens: config.tokens ?? false,
    allowNegative: config.allowNegative ?? false,
  };
  checks.validateArray(args, "args");
  for (const [name, flag] of Object.entries(flags)) checks.validateBoolean(flag, name);
  checks.validateObject(config.options ?? kEmptyObject, "options");
  /** @type {Map<string, Option>} */
  const options = new Map(Object.entries(config.options ?? kEmptyObject));
  for (const [name, option] of options) validateOption(option, `options.${name}`);

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!flags.allowPositionals) throw new UnexpectedPositional(token.value);
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated = flags.allowNegative && token.name.startsWith("no-") && token.value === undefined;
      if (isNegated) token.name = token.name.slice(3);
      const option = options.get(token.name);
      if (strict && (!option || (isNegated && option.type !== "boolean")))
        throw new UnknownOption(token.rawName, flags.allowPositionals);
      if (strict) checkUsage(token, option);
      const value = token.value ?? !isNegated;
      if (token.name === "__proto__") continue;
      if (option?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  return flags.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
