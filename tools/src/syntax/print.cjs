// Prints acorn's tree in the form that print.rs prints ours in.
"use strict";

/**
 * @typedef {import("../../lint/node_modules/acorn").AnyNode} Node
 * @typedef {import("../../lint/node_modules/acorn").Function} FunctionNode
 * @typedef {import("../../lint/node_modules/acorn").Class} ClassNode
 * @typedef {import("../../lint/node_modules/acorn").VariableDeclaration} Declaration
 * @typedef {{ key: Node, computed: boolean }} Keyed
 */

/** @type {Record<string, string>} */
const OPERATORS = {
  ...{ "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Mod", "**": "Exp", "&": "BitAnd", "|": "BitOr" },
  ...{ "^": "BitXor", "<<": "Shl", ">>": "Sar", ">>>": "Shr", "==": "Equal", "!=": "NotEqual", "===": "StrictEqual" },
  ...{ "!==": "StrictNotEqual", "<": "Less", "<=": "LessEqual", ">": "Greater", ">=": "GreaterEqual", in: "In" },
  ...{ instanceof: "InstanceOf", "&&": "And", "||": "Or", "??": "Coalesce" },
};
const PREFIXES = { "-": "Minus", "+": "Plus", "!": "Not", "~": "BitNot", typeof: "TypeOf", void: "Void", delete: "Delete" };
const DECLARATIONS = { var: "Var", let: "Let", const: "Const", using: "Using", "await using": "AwaitUsing" };
/** @type {Record<string, string>} */
const METHODS = { init: "Method", method: "Method", get: "Getter", set: "Setter" };

/** @type {(head: string, ...items: string[]) => string} */
const list = (head, ...items) => `( ${head} ${items.join("")}) `;
/** @type {(nodes: (Node | null | undefined)[]) => string} */
const all = (nodes) => nodes.map(print).join("");
/** @type {(text: string) => string} */
const string = (text) => `"${text.replace(/[^a-zA-Z0-9]/g, (unit) => `%${unit.charCodeAt(0).toString(16)};`)} `;
/** @type {(name: string) => string} */
const identifier = (name) => list("name", string(name));

/** @param {number | bigint} value */
function number(value) {
  if (typeof value === "bigint") return `${value}n `;
  return `#${new BigUint64Array(Float64Array.of(value).buffer)[0].toString(16)} `;
}

/**
 * The value of a numeric literal after any number of minus signs.
 * @param {Node} node
 * @returns {number | bigint | undefined}
 */
function numericValue(node) {
  if (node.type === "Literal") return typeof node.value === "number" || typeof node.value === "bigint" ? node.value : undefined;
  if (node.type !== "UnaryExpression" || node.operator !== "-") return undefined;
  const operand = numericValue(node.argument);
  // Only one minus is folded into a BigInt.
  return operand === undefined || (typeof operand === "bigint" && node.argument.type !== "Literal") ? undefined : -operand;
}

/** @param {Keyed} member */
function key(member) {
  return member.key.type === "Identifier" && !member.computed ? string(member.key.name) : print(member.key);
}

/**
 * @param {Node} node
 * @param {string} operator
 * @returns {string}
 */
function flat(node, operator) {
  if (node.type === "SequenceExpression" && operator === ",") return node.expressions.map((it) => flat(it, ",")).join("");
  if (node.type !== "LogicalExpression" || node.operator !== operator) return print(node);
  return flat(node.left, operator) + flat(node.right, operator);
}

/**
 * @param {FunctionNode} node
 * @param {boolean} isMethod
 */
function printFunction(node, isMethod) {
  const optional = node.params.findIndex(({ type }) => type === "AssignmentPattern" || type === "RestElement");
  const header = `${node.async} ${node.generator} ${optional < 0 ? node.params.length : optional} `;
  const body = node.body.type === "BlockStatement" ? print(node.body) : list("block", list("return", print(node.body)));
  const kind = node.type === "ArrowFunctionExpression" ? "arrow" : "function";
  return list(kind, header, isMethod ? "" : `${node.start}:${node.end} `, all(node.params), body);
}

/**
 * Whether a field's key is evaluated with the class, as ours does for array indices too.
 * @param {Keyed} field
 */
function isEvaluated({ key, computed }) {
  if (computed || key.type !== "Literal") return computed;
  return typeof key.value !== "string" || (/^(0|[1-9]\d*)$/.test(key.value) && Number(key.value) < 2 ** 32 - 1);
}

/** @param {ClassNode} node */
function printClass(node) {
  const parts = { constructor: "", members: "", instance: "", static: "" };
  for (const member of node.body.body) {
    if (member.type === "StaticBlock") {
      parts.static += block(member.body);
    } else if (member.type === "PropertyDefinition") {
      if (isEvaluated(member)) parts.members += key(member);
      const field = list("field", isEvaluated(member) ? "" : key(member), print(member.value));
      parts[member.static ? "static" : "instance"] += field;
    } else if (member.kind === "constructor") {
      parts.constructor = printFunction(member.value, true);
    } else {
      const method = key(member) + printFunction(member.value, true);
      parts.members += member.key.type === "PrivateIdentifier" ? method : `${member.static} ${list(METHODS[member.kind], method)}`;
    }
  }
  const fields = list("fields", parts.instance) + list("fields", parts.static);
  return list("class", `${node.start}:${node.end} `, print(node.superClass), parts.constructor, parts.members, fields);
}

/**
 * The function that a statement declares, if it does.
 * @param {Node} node
 * @returns {string}
 */
function hoisted(node) {
  if (node.type === "LabeledStatement") return hoisted(node.body);
  if (node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration") {
    return node.declaration ? hoisted(node.declaration) : "";
  }
  return node.type === "FunctionDeclaration" ? string(node.id?.name ?? "default") + printFunction(node, false) : "";
}

/** @type {(statements: Node[]) => string} */
const block = (statements) => list("block", statements.map(hoisted).join(""), all(statements));
/** @type {(node: Node) => string} */
const branch = (node) => list("do", node.type === "FunctionDeclaration" ? block([node]) : print(node));
/** @type {(node: Node, isOptional: boolean) => string} */
const base = (node, isOptional) => (isOptional ? list("?.", print(node)) : print(node));

/** @param {Extract<Node, { type: "ForInStatement" | "ForOfStatement" }>} node */
function forEach(node) {
  const kind = node.type === "ForInStatement" ? "In" : node.await ? "AwaitOf" : "Of";
  if (node.left.type !== "VariableDeclaration") return list(kind, all([node.left, node.right]), branch(node.body));
  const [{ id, init }] = node.left.declarations;
  const loop = list(kind, `${DECLARATIONS[node.left.kind]} `, all([id, node.right]), branch(node.body));
  return init ? list("block", print(node.left), loop) : loop;
}

/** @param {Extract<Node, { type: "Property" }>} node */
function property(node) {
  if (node.value.type === "FunctionExpression" && (node.method || node.kind !== "init")) {
    return list(METHODS[node.kind], key(node), printFunction(node.value, true));
  }
  return key(node) + print(node.value);
}

/** @param {Node} node */
function literalMember(node) {
  if (node.type !== "Property" || node.computed || node.shorthand || node.method || node.kind !== "init") return print(node);
  return key(node) === string("__proto__") ? list("prototype", print(node.value)) : print(node);
}

/**
 * @param {Node | null | undefined} node
 * @returns {string}
 */
function print(node) {
  if (!node) return "_ ";
  const value = numericValue(node);
  if (value !== undefined) return number(value);
  switch (node.type) {
    case "Super":
      return "_ ";
    case "ThisExpression":
      return "this ";
    case "MetaProperty":
      return `${node.meta.name}.${node.property.name} `;
    case "Identifier":
      return identifier(node.name);
    case "PrivateIdentifier":
      return string(`#${node.name}`);
    case "Literal":
      if (node.regex) return list("regexp", string(node.regex.pattern), string(node.regex.flags));
      return typeof node.value === "string" ? string(node.value) : `${node.value} `;
    case "TemplateLiteral": {
      const [head, ...texts] = node.quasis.map((quasi) => string(quasi.value.cooked ?? ""));
      return texts.length === 0 ? head : list("template", head, ...texts.map((it, at) => print(node.expressions[at]) + it));
    }
    case "TaggedTemplateExpression": {
      const strings = node.quasi.quasis.map(({ value: { cooked, raw } }) => (cooked == null ? "" : string(cooked)) + string(raw));
      return list("call", print(node.tag), list("strings", ...strings), all(node.quasi.expressions));
    }
    case "ArrayExpression":
      return list("array", all(node.elements));
    case "ArrayPattern":
      return list("array-pattern", all(node.elements));
    case "ObjectExpression":
      return list("object", node.properties.map(literalMember).join(""));
    case "ObjectPattern":
      return list("object-pattern", all(node.properties));
    case "Property":
      return property(node);
    case "SpreadElement":
    case "RestElement":
      return list("...", print(node.argument));
    case "AssignmentPattern":
      return list("=", all([node.left, node.right]));
    case "AssignmentExpression":
      return list(`${OPERATORS[node.operator.slice(0, -1)] ?? ""}=`, all([node.left, node.right]));
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      return printFunction(node, false);
    case "ClassExpression":
      return printClass(node);
    case "MemberExpression":
      return list("member", base(node.object, node.optional), key({ key: node.property, computed: node.computed }));
    case "CallExpression":
      return list("call", base(node.callee, node.optional), all(node.arguments));
    case "NewExpression":
      return list("new", print(node.callee), all(node.arguments));
    case "ImportExpression":
      return list("import", print(node.source), node.options ? print(node.options) : "");
    case "ChainExpression":
      return list("chain", print(node.expression));
    case "UnaryExpression":
      return list(PREFIXES[node.operator], print(node.argument));
    case "UpdateExpression":
      return list(`update ${node.operator === "++"} ${node.prefix}`, print(node.argument));
    case "BinaryExpression":
      return list(OPERATORS[node.operator], print(node.left), print(node.right));
    case "LogicalExpression":
      return list(OPERATORS[node.operator], flat(node, node.operator));
    case "SequenceExpression":
      return list(",", flat(node, ","));
    case "ConditionalExpression":
      return list("?", all([node.test, node.consequent, node.alternate]));
    case "YieldExpression":
      return list(node.delegate ? "yield*" : "yield", node.argument ? print(node.argument) : "");
    case "AwaitExpression":
      return list("await", print(node.argument));
    default:
      return statement(node);
  }
}

/**
 * @param {Node} node
 * @returns {string}
 */
function statement(node) {
  switch (node.type) {
    case "ExpressionStatement":
      return list("effect", print(node.expression));
    case "VariableDeclaration":
      return list(DECLARATIONS[node.kind], node.declarations.map(({ id, init }) => all([id, init])).join(""));
    case "ClassDeclaration":
      return list(node.id ? "Let" : "Const", identifier(node.id?.name ?? "default"), printClass(node));
    case "ExportNamedDeclaration":
      return node.declaration ? print(node.declaration) : "";
    case "ExportDefaultDeclaration": {
      const declared = print(node.declaration);
      return node.declaration.type.endsWith("Declaration") ? declared : list("Const", identifier("default"), declared);
    }
    case "BlockStatement":
      return block(node.body);
    case "IfStatement":
      return list("if", print(node.test), branch(node.consequent), node.alternate ? branch(node.alternate) : "");
    case "WhileStatement":
      return list("while", print(node.test), branch(node.body));
    case "DoWhileStatement":
      return list("do-while", print(node.test), branch(node.body));
    case "WithStatement":
      return list("with", print(node.object), branch(node.body));
    case "ForStatement": {
      const init = node.init ? print(node.init) : "";
      const start = init === "" || node.init?.type === "VariableDeclaration" ? init : list("effect", init);
      return list("for", start, all([node.test, node.update]), branch(node.body));
    }
    case "ForInStatement":
    case "ForOfStatement":
      return forEach(node);
    case "SwitchStatement": {
      const functions = node.cases.flatMap(({ consequent }) => consequent.map(hoisted)).join("");
      const cases = node.cases.map(({ test, consequent }) => print(test) + all(consequent)).join("");
      return list("switch", print(node.discriminant), functions, cases);
    }
    case "LabeledStatement": {
      const body = print(node.body);
      return body === "" ? "" : body + list("label", string(node.label.name));
    }
    case "BreakStatement":
      return list("break", node.label ? string(node.label.name) : "");
    case "ContinueStatement":
      return list("continue", node.label ? string(node.label.name) : "");
    case "ReturnStatement":
      return list("return", print(node.argument));
    case "ThrowStatement":
      return list("throw", print(node.argument));
    case "TryStatement": {
      const handler = node.handler ? all([node.handler.param, node.handler.body]) : "";
      return list("try", print(node.block), handler, node.finalizer ? print(node.finalizer) : "");
    }
    default:
      return "";
  }
}

/** @param {import("../../lint/node_modules/acorn").Program} program */
exports.printProgram = (program) => block(program.body);
