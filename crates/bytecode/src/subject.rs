//! Spells an expression for an error message, as in `user.save is not a function`. The tree will be gone by the time
//! that there is an error, so every callee is spelled as it is compiled.

use std::fmt::{self, Write};

use minijs_parser::ast::{ExprKind, UnaryOperator};
use minijs_parser::{ExprId, Name, SyntaxTree, Text};

/// How many links of a chain are spelled out.
const MAX_DEPTH: u32 = 32;
/// Once a subject has this many bytes, no further operand is spelled out.
const MAX_LENGTH: usize = 512;
const UNSPELLED: &str = "(intermediate value)";

/// Appends the spelling of `expression` to `text`.
pub(crate) fn spell(tree: &SyntaxTree, expression: ExprId, text: &mut String) {
    let limit = text.len() + MAX_LENGTH;
    Speller { tree, text, limit }.expression(expression, MAX_DEPTH);
}

struct Speller<'a> {
    tree: &'a SyntaxTree,
    text: &'a mut String,
    limit: usize,
}

impl Speller<'_> {
    fn push(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    fn display(&mut self, value: impl fmt::Display) -> &mut Self {
        write!(self.text, "{value}").expect("a string takes any text");
        self
    }

    fn name(&mut self, name: Name) -> &mut Self {
        match self.tree.text(name) {
            Text::Latin1(bytes) => self.text.extend(bytes.iter().take(MAX_LENGTH).map(|&byte| char::from(byte))),
            Text::Utf16(units) => _ = self.display(Text::Utf16(&units[..units.len().min(MAX_LENGTH)])),
        }
        self
    }

    fn expression(&mut self, expression: ExprId, depth: u32) -> &mut Self {
        if depth == 0 || self.text.len() > self.limit {
            return self.push(UNSPELLED);
        }
        let tree = self.tree;
        let inner = depth - 1;
        match tree[expression].kind {
            ExprKind::Undefined => self.push("undefined"),
            ExprKind::Null => self.push("null"),
            ExprKind::Boolean(value) => self.display(value),
            ExprKind::Number(value) => self.display(value),
            ExprKind::BigInt(ref value) if value.bits() < MAX_LENGTH as u64 => self.display(value),
            ExprKind::String(text) => self.push("\"").name(text).push("\""),
            ExprKind::RegExp { pattern, flags } => self.push("/").name(pattern).push("/").name(flags),
            ExprKind::Identifier(reference) => self.name(tree[reference].name),
            ExprKind::This(_) => self.push("this"),
            ExprKind::Array(ref elements) if elements.len() <= 8 => {
                self.push("[");
                for (index, &element) in elements.iter().enumerate() {
                    self.push(if index == 0 { "" } else { "," }).expression(element, inner);
                }
                self.push("]")
            }
            ExprKind::Object(ref literal) if literal.properties.len() <= 8 => {
                self.push("{").push(&UNSPELLED.repeat(literal.properties.len())).push("}")
            }
            ExprKind::Member { object, name } => self.expression(object, inner).push(".").name(name),
            ExprKind::PrivateMember { object, name } => self.expression(object, inner).push(".").name(tree[name].name),
            ExprKind::SuperMember { name, .. } => self.push(UNSPELLED).push(".").name(name),
            ExprKind::Index { object, key } => match (&tree[key].kind, &tree[object].kind) {
                (&ExprKind::String(name), _) => self.expression(object, inner).push(".").name(name),
                (_, ExprKind::Optional(_)) => {
                    self.expression(object, inner).push(".[").expression(key, inner).push("]")
                }
                _ => self.expression(object, inner).push("[").expression(key, inner).push("]"),
            },
            ExprKind::Optional(operand) if depth < MAX_DEPTH => self.expression(operand, inner).push("?"),
            ExprKind::Optional(operand) | ExprKind::Chain(operand) | ExprKind::Spread(operand) => {
                self.expression(operand, inner)
            }
            ExprKind::Call { callee, .. } => self.expression(callee, inner).push("(...)"),
            ExprKind::Unary { operator: UnaryOperator::Void, operand } => {
                self.push("(void ").expression(operand, inner).push(")")
            }
            ExprKind::Sequence(ref operands) if operands.len() == 2 => {
                self.push("(").expression(operands[0], inner).push(" , ").expression(operands[1], inner).push(")")
            }
            _ => self.push(UNSPELLED),
        }
    }
}
