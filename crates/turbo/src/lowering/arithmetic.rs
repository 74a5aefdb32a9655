//! Arithmetic and comparisons on unboxed numbers and on strings, as far as feedback and types allow.

use minijs_bytecode::Instruction;
use minijs_object::{Hint, Value};

use super::equality;
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{Class, Helper, Likely, MinusZero, NodeId, Operator, Reason, Relation, Types};
use crate::typer::product_may_be_minus_zero;

/// What an instruction computes, whichever form it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    /// An addition that never joins strings.
    NumericAdd,
    Sub,
    Mul,
    Div,
    Mod,
    Exp,
    Negate,
    ToNumber,
    Bitwise(Operator),
    /// `left relation right`, or with the flag `right relation left`.
    Order(Relation, bool),
    Equal,
    StrictEqual,
}

impl Operation {
    /// The operation, and its right operand if the instruction implies one.
    pub fn of(instruction: Instruction) -> Option<(Self, Option<i32>)> {
        use Instruction::*;
        use Operator::{Int32And, Int32Or, Int32Sar, Int32Shl, Int32Shr, Int32Xor};
        let operation = match instruction {
            Add { .. } | AddImm { .. } => Self::Add,
            Sub { .. } | SubImm { .. } => Self::Sub,
            Mul { .. } | MulImm { .. } => Self::Mul,
            Div { .. } => Self::Div,
            Mod { .. } => Self::Mod,
            Exp { .. } => Self::Exp,
            Negate { .. } => Self::Negate,
            ToNumber { .. } | ToNumeric { .. } => Self::ToNumber,
            Inc { .. } => return Some((Self::NumericAdd, Some(1))),
            Dec { .. } => return Some((Self::Sub, Some(1))),
            BitNot { .. } => return Some((Self::Bitwise(Int32Xor), Some(-1))),
            BitAnd { .. } | BitAndImm { .. } => Self::Bitwise(Int32And),
            BitOr { .. } | BitOrImm { .. } => Self::Bitwise(Int32Or),
            BitXor { .. } => Self::Bitwise(Int32Xor),
            Shl { .. } | ShlImm { .. } => Self::Bitwise(Int32Shl),
            Sar { .. } | SarImm { .. } => Self::Bitwise(Int32Sar),
            Shr { .. } | ShrImm { .. } => Self::Bitwise(Int32Shr),
            Less { .. } | JumpIfLess { .. } | JumpIfLessImm { .. } => Self::Order(Relation::Less, false),
            LessEqual { .. } | JumpIfLessEqual { .. } | JumpIfLessEqualImm { .. } => {
                Self::Order(Relation::LessEqual, false)
            }
            Greater { .. } | JumpIfGreater { .. } | JumpIfGreaterImm { .. } => Self::Order(Relation::Less, true),
            GreaterEqual { .. } | JumpIfGreaterEqual { .. } | JumpIfGreaterEqualImm { .. } => {
                Self::Order(Relation::LessEqual, true)
            }
            Equal { .. } | JumpIfEqual { .. } => Self::Equal,
            StrictEqual { .. } | JumpIfStrictEqual { .. } | JumpIfStrictEqualImm { .. } => Self::StrictEqual,
            _ => return None,
        };
        let mut immediate = None;
        instruction.for_each_operand(|operand| {
            if let minijs_bytecode::Operand::Int(value) = operand {
                immediate = Some(value);
            }
        });
        Some((operation, immediate))
    }

    pub fn can_be_truncated(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Mod | Self::Bitwise(Operator::Int32Shr))
    }
}

/// What the users of a result need of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Exact,
    /// The exact value, which is about to be taken as a double.
    Double,
    /// All but the sign of a zero.
    UnsignedZero,
    /// It only flows, through additions, into a bitwise operator.
    LowBits,
}

/// What the operands are taken to be. Each includes those before it, but for the last two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operands {
    Int32,
    Number,
    NumberOrOddball,
    String,
    Other,
}

/// The site's hint, if it may be used. An empty one may only mean that the site never ran.
pub(super) fn usable_hint(asm: &Assembler) -> Option<Hint> {
    let origin = asm.current_origin;
    let hint =
        Some(asm.hint(origin)).filter(|hint| asm.may_speculate(origin) && (asm.has_run(origin) || !hint.is_empty()))?;
    // Two int32s leave no hint, so a site that keeps failing is likely to see them too.
    Some(if hint.is_empty() || asm.may_guess(origin) { hint } else { hint | Hint::NUMBER })
}

pub(super) fn classify(asm: &Assembler, operands: [NodeId; 2]) -> Operands {
    let types = operands.map(|operand| asm.ty(operand));
    let hint = usable_hint(asm).map(|hint| hint - Hint::OVERFLOW);
    let fits = |hints: Hint, wanted: Types| {
        let expected = hint.is_some_and(|hint| hints.contains(hint) && (!hint.is_empty() || wanted != Types::STRING));
        types.iter().all(|ty| ty.is(wanted) || (expected && ty.may_be(wanted)))
    };
    [
        (Operands::Int32, Hint::empty(), Types::INT32),
        (Operands::Number, Hint::NUMBER, Types::NUMBER),
        (Operands::NumberOrOddball, Hint::NUMBER | Hint::ODDBALL, Types::NUMBER | Types::ODDBALL),
        (Operands::String, Hint::STRING | Hint::UNINTERNED, Types::STRING),
    ]
    .into_iter()
    .find(|&(_, hints, wanted)| fits(hints, wanted))
    .map_or(Operands::Other, |(operands, ..)| operands)
}

/// The result of an operation, unless it needs its slow path. A unary one has its operand on both sides.
pub fn arithmetic(asm: &mut Assembler, operation: Operation, operands: [NodeId; 2], demand: Demand) -> Option<NodeId> {
    if let Some(result) = super::bigint::arithmetic(asm, operation, operands) {
        return Some(result);
    }
    let (class, is_truncated) = (classify(asm, operands), demand == Demand::LowBits);
    match (operation, class) {
        (Operation::StrictEqual, _) => Some(equality::strict(asm, class, operands)),
        (Operation::Equal, _) => equality::loose(asm, class, operands).or_else(|| in_rust(asm, operation, operands)),
        (Operation::Add | Operation::Order(..), Operands::String) => on_strings(asm, operation, operands),
        (_, Operands::String | Operands::Other) => in_rust(asm, operation, operands),
        (Operation::Order(relation, swap), _) => {
            let [left, right] = unbox_to_compare(asm, class, operands);
            Some(compare(asm, class, relation, if swap { [right, left] } else { [left, right] }))
        }
        (Operation::Bitwise(operator), _) => Some(bitwise(asm, operator, class, operands, is_truncated)),
        _ if is_truncated && matches!(operation, Operation::Add | Operation::Sub) => {
            let operands = unbox_summands(asm, class, operands);
            Some(on_doubles(asm, operation, operands))
        }
        _ => {
            let operands = unbox(asm, class, operands);
            let stays_int32 = class == Operands::Int32 && usable_hint(asm).is_some_and(|hint| hint.is_empty());
            let [left, right] = operands.map(|operand| asm.ty(operand).range);
            let needs_no_check = match operation {
                Operation::Mul => demand == Demand::Double && product_may_be_minus_zero(left, right),
                _ => is_truncated,
            };
            Some(match stays_int32 && !needs_no_check {
                true => on_int32s(asm, operation, operands, demand),
                false => on_doubles(asm, operation, operands),
            })
        }
    }
}

/// BigInts and mixtures of primitives, on which an operator runs no JavaScript and so needs no slow path.
fn in_rust(asm: &mut Assembler, operation: Operation, [left, right]: [NodeId; 2]) -> Option<NodeId> {
    let hint = usable_hint(asm).filter(|hint| !hint.is_empty())?;
    let converts_objects = hint.contains(Hint::OBJECT) && operation != Operation::Equal;
    // `--` and `~` come with a number on the right, which a BigInt refuses.
    let mixes = hint.contains(Hint::BIGINT) && asm.as_number(right).is_some();
    if converts_objects || mixes {
        return None;
    }
    if operation == Operation::ToNumber
        && !hint.intersects(Hint::BIGINT | Hint::SYMBOL)
        && asm.may_guess(asm.current_origin)
    {
        let answer = asm.call_helper(Helper::ToNumber, &[left]);
        let answer = asm.checked_answer(answer);
        return Some(asm.check_number(answer, false));
    }
    let (helper, inputs) = match operation {
        Operation::Add => (Helper::Add, [left, right]),
        Operation::Sub => (Helper::Sub, [left, right]),
        Operation::Mul => (Helper::Mul, [left, right]),
        Operation::Div => (Helper::Div, [left, right]),
        Operation::Mod => (Helper::Mod, [left, right]),
        Operation::Bitwise(Operator::Int32And) => (Helper::BitAnd, [left, right]),
        Operation::Bitwise(Operator::Int32Or) => (Helper::BitOr, [left, right]),
        Operation::Bitwise(Operator::Int32Xor) => (Helper::BitXor, [left, right]),
        Operation::Bitwise(Operator::Int32Shl) => (Helper::Shl, [left, right]),
        Operation::Bitwise(Operator::Int32Sar) => (Helper::Sar, [left, right]),
        Operation::Order(Relation::Less, swap) => (Helper::Less, if swap { [right, left] } else { [left, right] }),
        Operation::Order(_, swap) => (Helper::LessEqual, if swap { [right, left] } else { [left, right] }),
        Operation::Equal => (Helper::LooseEqual, [left, right]),
        _ => return None,
    };
    let answer = asm.call_helper(helper, &inputs);
    asm.checked_answer(answer);
    let is_test = matches!(operation, Operation::Order(..) | Operation::Equal);
    Some(if is_test { asm.identical(answer, Value::TRUE) } else { answer })
}

fn unbox(asm: &mut Assembler, class: Operands, operands: [NodeId; 2]) -> [NodeId; 2] {
    unbox_with(asm, class, operands, MinusZero::Fails)
}

/// No comparison tells -0 from 0.
pub(super) fn unbox_to_compare(asm: &mut Assembler, class: Operands, operands: [NodeId; 2]) -> [NodeId; 2] {
    unbox_with(asm, class, operands, MinusZero::Either)
}

fn unbox_with(asm: &mut Assembler, class: Operands, [left, right]: [NodeId; 2], minus_zero: MinusZero) -> [NodeId; 2] {
    let mut unbox = |operand| match class {
        Operands::Int32 => asm.check_int32(operand, minus_zero),
        _ => asm.check_number(operand, class == Operands::NumberOrOddball),
    };
    let first = unbox(left);
    [first, if right == left { first } else { unbox(right) }]
}

/// Keeps a long sum such as `(a + b + c) | 0` in integers, though `a + b` may not be an int32.
fn unbox_summands(asm: &mut Assembler, class: Operands, operands: [NodeId; 2]) -> [NodeId; 2] {
    let is_whole = |asm: &Assembler, operand| asm.ty(operand).is(Types::INTEGER | Types::MINUS_ZERO);
    let is_wide = |operand| is_whole(asm, operand) && asm.ty(operand).may_be(Types::WIDE_INTEGER);
    let is_long_sum = operands.into_iter().any(is_wide) && asm.may_guess(asm.current_origin);
    operands.map(|operand| match class {
        _ if is_whole(asm, operand) => operand,
        Operands::Number if is_long_sum && !asm.ty(operand).is(Types::NUMBER) => {
            asm.check_int32(operand, MinusZero::Fails)
        }
        _ => unbox(asm, class, [operand; 2])[0],
    })
}

pub(super) fn compare(asm: &mut Assembler, class: Operands, relation: Relation, operands: [NodeId; 2]) -> NodeId {
    let operator = if class == Operands::Int32 { Operator::Int32Compare } else { Operator::Float64Compare };
    asm.emit(operator(relation), &operands)
}

fn bitwise(
    asm: &mut Assembler,
    operator: Operator,
    class: Operands,
    operands: [NodeId; 2],
    is_truncated: bool,
) -> NodeId {
    let operands = operands.map(|operand| match class {
        _ if asm.ty(operand).is(Types::NUMBER) => asm.unary(Operator::TruncateToInt32, operand),
        Operands::Int32 => asm.check_int32(operand, MinusZero::Fails),
        _ => asm.unary(Operator::CheckTruncateToInt32(class == Operands::NumberOrOddball), operand),
    });
    let bits = asm.emit(operator, &operands);
    match operator {
        Operator::Int32Shr if is_truncated || usable_hint(asm) != Some(Hint::empty()) => {
            asm.unary(Operator::Uint32ToFloat64, bits)
        }
        Operator::Int32Shr => asm.unary(Operator::CheckedUint32ToInt32, bits),
        _ => bits,
    }
}

fn on_int32s(asm: &mut Assembler, operation: Operation, operands: [NodeId; 2], demand: Demand) -> NodeId {
    let minus_zero =
        if matches!(demand, Demand::Exact | Demand::Double) { MinusZero::Fails } else { MinusZero::IsZero };
    let operator = match operation {
        Operation::Add | Operation::NumericAdd => Operator::CheckedInt32Add,
        Operation::Sub => Operator::CheckedInt32Sub,
        Operation::Mul => Operator::CheckedInt32Mul(minus_zero),
        Operation::Div => Operator::CheckedInt32Div,
        Operation::Mod => Operator::CheckedInt32Mod,
        Operation::Negate => return asm.binary(Operator::CheckedInt32Mul(minus_zero), operands[0], -1),
        _ => {
            let result = on_doubles(asm, operation, operands);
            return asm.check_int32(result, MinusZero::Fails);
        }
    };
    asm.emit(operator, &operands)
}

fn on_doubles(asm: &mut Assembler, operation: Operation, operands @ [left, right]: [NodeId; 2]) -> NodeId {
    let operator = match operation {
        Operation::Add | Operation::NumericAdd => Operator::Float64Add,
        Operation::Sub => Operator::Float64Sub,
        Operation::Mul => Operator::Float64Mul,
        Operation::Div => Operator::Float64Div,
        Operation::Mod => Operator::Float64Mod,
        Operation::Exp => return power(asm, left, right),
        Operation::Negate => return asm.unary(Operator::Float64Negate, left),
        _ => return left,
    };
    asm.emit(operator, &operands)
}

pub fn power(asm: &mut Assembler, base: NodeId, exponent: NodeId) -> NodeId {
    match (asm.as_number(base), asm.as_number(exponent)) {
        (Some(base), Some(exponent)) => asm.number(minijs_object::number::power(base, exponent)),
        (_, Some(2.0)) => asm.binary(Operator::Float64Mul, base, base),
        _ => asm.call_helper(Helper::Pow, &[base, exponent]),
    }
}

fn on_strings(asm: &mut Assembler, operation: Operation, operands @ [left, right]: [NodeId; 2]) -> Option<NodeId> {
    if !asm.may_speculate(asm.current_origin) {
        return None;
    }
    operands.into_iter().for_each(|operand| asm.check_class(Class::String, operand));
    Some(match operation {
        Operation::Order(relation, swap) => order_strings(asm, relation, if swap { [right, left] } else { operands }),
        _ => {
            let lengths = operands.map(|operand| asm.load(fields::STRING_LENGTH, operand));
            let length = asm.emit(Operator::Int32Add, &lengths);
            let longest = asm.vm.max_rope_length() as i32;
            let fits = asm.binary(Operator::Uint32Compare(Relation::LessEqual), length, longest);
            asm.check(fits, Reason::TooLong);
            asm.call_helper(Helper::Concatenate, &operands)
        }
    })
}

fn order_strings(asm: &mut Assembler, relation: Relation, operands @ [left, right]: [NodeId; 2]) -> NodeId {
    let in_full = |asm: &mut Assembler| {
        let order = asm.call_helper(Helper::CompareStrings, &operands);
        asm.binary(Operator::Int32Compare(relation), order, 0)
    };
    let unit_of = |operand| match asm.value_of(operand)?.as_string().filter(|string| string.len() == 1)?.to_utf16()[..]
    {
        [unit] => Some(i32::from(unit)),
        _ => None,
    };
    // A scanner asks `c >= "a"` of one character at a time.
    let (other, units) = match [unit_of(left), unit_of(right)] {
        [None, None] => return in_full(asm),
        units @ [None, _] => (left, units),
        units => (right, units),
    };
    let length = asm.load(fields::STRING_LENGTH, other);
    let is_one_unit = asm.binary(Operator::Int32Compare(Relation::Equal), length, 1);
    let by_units = |asm: &mut Assembler| {
        let units = units.map(|unit| match unit {
            Some(unit) => asm.int32(unit),
            None => asm.binary(Operator::StringCharCode, other, 0),
        });
        asm.emit(Operator::Int32Compare(relation), &units)
    };
    asm.if_else(is_one_unit, Likely::True, by_units, in_full)
}
