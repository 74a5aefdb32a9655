//! Spells an expression for an error message, as in `user.save is not a function`.

use minijs_parser::ast::{ExprKind, UnaryOperator};
use minijs_parser::{ExprId, Program};

/// How many links of a chain are spelled out.
const MAX_DEPTH: u32 = 32;
const UNSPELLED: &str = "(intermediate value)";

pub(crate) fn describe(program: &Program, expression: ExprId) -> String {
    spell(program, expression, MAX_DEPTH)
}

fn spell(program: &Program, expression: ExprId, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return UNSPELLED.into() };
    let inner = |expression| spell(program, expression, depth);
    let member = |object: ExprId, name| format!("{}.{}", inner(object), program.text(name));
    match program[expression].kind {
        ExprKind::Undefined => "undefined".into(),
        ExprKind::Null => "null".into(),
        ExprKind::Boolean(value) => value.to_string(),
        ExprKind::Number(value) => value.to_string(),
        ExprKind::BigInt(ref value) => value.to_string(),
        ExprKind::String(text) => format!("\"{}\"", program.text(text)),
        ExprKind::RegExp { pattern, flags } => format!("/{}/{}", program.text(pattern), program.text(flags)),
        ExprKind::Identifier(reference) => program.text(program[reference].name).to_string(),
        ExprKind::This(_) => "this".into(),
        ExprKind::Array(ref elements) if elements.len() <= 8 => {
            format!("[{}]", elements.iter().map(|&element| inner(element)).collect::<Vec<_>>().join(","))
        }
        ExprKind::Object(ref literal) if literal.properties.len() <= 8 => {
            format!("{{{}}}", UNSPELLED.repeat(literal.properties.len()))
        }
        ExprKind::Member { object, name } => member(object, name),
        ExprKind::PrivateMember { object, name } => member(object, program[name].name),
        ExprKind::SuperMember { name, .. } => format!("{UNSPELLED}.{}", program.text(name)),
        ExprKind::Index { object, key } => match (&program[key].kind, &program[object].kind) {
            (&ExprKind::String(name), _) => member(object, name),
            (_, ExprKind::Optional(_)) => format!("{}.[{}]", inner(object), inner(key)),
            _ => format!("{}[{}]", inner(object), inner(key)),
        },
        ExprKind::Optional(operand) if depth + 1 < MAX_DEPTH => format!("{}?", inner(operand)),
        ExprKind::Optional(operand) | ExprKind::Chain(operand) | ExprKind::Spread(operand) => inner(operand),
        ExprKind::Call { callee, .. } => format!("{}(...)", inner(callee)),
        ExprKind::Unary { operator: UnaryOperator::Void, operand } => format!("(void {})", inner(operand)),
        ExprKind::Sequence(ref operands) if operands.len() == 2 => {
            format!("({} , {})", inner(operands[0]), inner(operands[1]))
        }
        _ => UNSPELLED.into(),
    }
}
