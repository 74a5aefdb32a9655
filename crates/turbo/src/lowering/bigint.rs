//! BigInts that fit 64 bits, or of which only 64 bits matter, as machine integers.
//!
//! Each operation checks and unboxes its operands and boxes its result. [`BigIntReducer`] then cancels the pairs, and a
//! box that only frame states name is left to the deoptimizer.

use minijs_bytecode::Opcode;
use minijs_object::{BigInt, Hint, layout};
use rustc_hash::FxHashMap;

use super::arithmetic::{Operation, usable_hint};
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::fields;
use crate::graph::{
    AliasClass, Binary, Class, Division, Field, NodeId, Operator, Reason, Relation, Rep, Role, Sign, Types, Width,
};
use crate::reducer::{Reducer, Reduction};

const LENGTH: Field = fields::raw(Role::Internal, layout::BIGINT_LENGTH, Width::Uint32, AliasClass::IMMUTABLE);
const IS_NEGATIVE: Field = Field { offset: layout::BIGINT_IS_NEGATIVE, width: Width::Uint8, ..LENGTH };
const LOW_DIGIT: Field = fields::raw(Role::Internal, layout::BIGINT_DIGITS, Width::Word, AliasClass::IMMUTABLE);

const BITS: u64 = u64::BITS as u64;
/// How deep an expression is searched for operations whose low bits follow from those of their operands.
const MAX_DEPTH: u32 = 32;

/// The result of an operation whose site has seen only BigInts, unless it is left to a plain helper.
pub(super) fn arithmetic(asm: &mut Assembler, operation: Operation, operands: [NodeId; 2]) -> Option<NodeId> {
    let hint = usable_hint(asm).filter(|_| asm.may_guess(asm.current_origin))?;
    if hint - (Hint::NOT_INT64 | Hint::NOT_UINT64) != Hint::BIGINT {
        return None;
    }
    match hint {
        _ if asm.instruction(asm.current_origin).opcode() == Opcode::ToNumeric => {
            asm.check_class(Class::BigInt, operands[0]);
            Some(operands[0])
        }
        _ if !hint.contains(Hint::NOT_INT64) => on_small(asm, operation, operands, Sign::Signed),
        _ if !hint.contains(Hint::NOT_UINT64) => on_small(asm, operation, operands, Sign::Unsigned),
        _ => on_large(asm, operation, operands),
    }
}

fn binary_of(operation: Operation) -> Option<Binary> {
    Some(match operation {
        Operation::Add | Operation::NumericAdd => Binary::Add,
        Operation::Sub => Binary::Sub,
        Operation::Mul => Binary::Mul,
        Operation::Bitwise(Operator::Int32And) => Binary::And,
        Operation::Bitwise(Operator::Int32Or) => Binary::Or,
        Operation::Bitwise(Operator::Int32Xor) => Binary::Xor,
        Operation::Bitwise(Operator::Int32Shl) => Binary::ShiftLeft,
        Operation::Bitwise(Operator::Int32Sar) => Binary::ShiftRightSigned,
        _ => return None,
    })
}

fn on_large(asm: &mut Assembler, operation: Operation, operands @ [left, right]: [NodeId; 2]) -> Option<NodeId> {
    let op = binary_of(operation).filter(|_| asm.as_number(right).is_none())?;
    if op.is_shift() && (op != Binary::ShiftLeft || as_uint64(asm, right).is_none_or(|count| count >= BITS)) {
        return None;
    }
    asm.check_class(Class::BigInt, left);
    asm.check_class(Class::BigInt, right);
    Some(asm.emit(Operator::BigIntArithmetic(op), &operands))
}

fn on_small(asm: &mut Assembler, operation: Operation, [left, right]: [NodeId; 2], sign: Sign) -> Option<NodeId> {
    let left = asm.unary(Operator::CheckBigInt64(sign), left);
    let right = match asm.instruction(asm.current_origin).opcode() {
        Opcode::Inc | Opcode::Dec => asm.word(1),
        Opcode::BitNot if sign == Sign::Signed => asm.word(u64::MAX),
        _ => asm.unary(Operator::CheckBigInt64(sign), right),
    };
    let bits = match operation {
        Operation::Equal | Operation::StrictEqual => return Some(compare(asm, Relation::Equal, sign, left, right)),
        Operation::Order(relation, false) => return Some(compare(asm, relation, sign, left, right)),
        Operation::Order(relation, true) => return Some(compare(asm, relation, sign, right, left)),
        Operation::Negate => {
            let zero = asm.word(0);
            exactly(asm, Binary::Sub, sign, zero, left)
        }
        Operation::Div | Operation::Mod => {
            let zero = asm.word(0);
            require(asm, Relation::Less, sign, zero, right);
            let is_signed = sign == Sign::Signed;
            // The division floats, and may run before that check.
            let has_positive_divisor = matches!(asm.operator(right), Operator::WordConstant(1..0x8000_0000_0000_0000));
            let division = Division { is_signed, gives_remainder: operation == Operation::Mod, has_positive_divisor };
            asm.binary(Operator::Int64Divide(division), left, right)
        }
        _ => exactly(asm, binary_of(operation)?, sign, left, right),
    };
    Some(asm.unary(Operator::BoxBigInt(sign), bits))
}

fn compare(asm: &mut Assembler, relation: Relation, sign: Sign, left: NodeId, right: NodeId) -> NodeId {
    asm.binary(Operator::Int64Compare(relation, sign), left, right)
}

fn require(asm: &mut Assembler, relation: Relation, sign: Sign, left: NodeId, right: NodeId) {
    let holds = compare(asm, relation, sign, left, right);
    asm.check(holds, Reason::Overflow);
}

/// Checks that the top bit is clear, so that the bits mean the same with a sign and without.
fn require_natural(asm: &mut Assembler, bits: NodeId) {
    let zero = asm.word(0);
    require(asm, Relation::LessEqual, Sign::Signed, zero, bits);
}

fn apply(asm: &mut Assembler, op: Binary, left: NodeId, right: NodeId) -> NodeId {
    asm.binary(Operator::Int64(op), left, right)
}

/// An operation, with the checks that no bit of its result is lost.
fn exactly(asm: &mut Assembler, op: Binary, sign: Sign, left: NodeId, right: NodeId) -> NodeId {
    let shift_right = if sign == Sign::Signed { Binary::ShiftRightSigned } else { Binary::ShiftRight };
    if op.is_shift() {
        let limit = asm.word(BITS);
        require(asm, Relation::Less, Sign::Unsigned, right, limit);
    }
    let result = apply(asm, if op == Binary::ShiftRightSigned { shift_right } else { op }, left, right);
    match (op, sign) {
        (Binary::Add, Sign::Unsigned) => require(asm, Relation::LessEqual, sign, left, result),
        (Binary::Sub, Sign::Unsigned) => require(asm, Relation::LessEqual, sign, right, left),
        // A sum has overflowed if its sign is that of neither summand. In a difference, the left operand is the sum.
        (Binary::Add | Binary::Sub, Sign::Signed) => {
            let (sum, summands) = if op == Binary::Add { (result, [left, right]) } else { (left, [result, right]) };
            let [first, second] = summands.map(|summand| apply(asm, Binary::Xor, sum, summand));
            let both = apply(asm, Binary::And, first, second);
            require_natural(asm, both);
        }
        (Binary::Mul, _) => {
            let [first, second] = [left, right].map(|factor| spare_bits(asm, sign, factor));
            let (spare, needed) =
                (apply(asm, Binary::Add, first, second), asm.word(BITS + 2 * u64::from(sign == Sign::Signed)));
            require(asm, Relation::LessEqual, Sign::Unsigned, needed, spare);
        }
        (Binary::ShiftLeft, _) => {
            let back = apply(asm, shift_right, result, right);
            require(asm, Relation::Equal, sign, back, left);
        }
        _ => {}
    }
    result
}

/// How many of the leading bits only repeat the sign. With `n` of them, the magnitude is at most 2^(64 - n).
fn spare_bits(asm: &mut Assembler, sign: Sign, mut bits: NodeId) -> NodeId {
    if sign == Sign::Signed {
        let count = asm.word(BITS - 1);
        let signs = apply(asm, Binary::ShiftRightSigned, bits, count);
        bits = apply(asm, Binary::Xor, bits, signs);
    }
    asm.unary(Operator::Int64Clz, bits)
}

/// The value of a BigInt constant, if it has one below 2^127.
fn as_integer(editor: &Editor, node: NodeId) -> Option<i128> {
    editor.cell_of::<BigInt>(node)?.to_i128()
}

fn as_uint64(editor: &Editor, node: NodeId) -> Option<u64> {
    as_integer(editor, node)?.try_into().ok()
}

/// Any value that is checked to be a BigInt, modulo 2^64.
pub fn checked_low_bits(asm: &mut Assembler, value: NodeId) -> NodeId {
    asm.check_class(Class::BigInt, value);
    asm.unary(Operator::BigIntLowBits, value)
}

/// Takes a BigInt's bits from where they are already known, and does without the high bits that nothing needs.
pub struct BigIntReducer;

impl Reducer<Editor<'_>> for BigIntReducer {
    fn name(&self) -> &'static str {
        "BigInt reducer"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        match editor.operator(node) {
            Operator::CheckBigInt64(sign) => {
                Assembler::rewrite(editor, node, |asm| known_bits(asm, asm.input(node, 0), sign))
            }
            Operator::BigIntLowBits => Assembler::rewrite(editor, node, |asm| {
                known_low_bits(asm, asm.input(node, 0), MAX_DEPTH, &mut FxHashMap::default())
            }),
            Operator::BigIntArithmetic(Binary::And) => Assembler::rewrite(editor, node, |asm| {
                let [left, right] = asm.operands(node);
                let (value, mask) =
                    as_uint64(asm, right).map(|mask| (left, mask)).or(as_uint64(asm, left).map(|mask| (right, mask)))?;
                let (low, mask) = (asm.unary(Operator::BigIntLowBits, value), asm.word(mask));
                let bits = apply(asm, Binary::And, low, mask);
                Some(asm.unary(Operator::BoxBigInt(Sign::Unsigned), bits))
            }),
            _ => Reduction::Unchanged,
        }
    }
}

fn known_bits(asm: &mut Assembler, value: NodeId, sign: Sign) -> Option<NodeId> {
    if let Some(integer) = as_integer(asm, value) {
        let fits = if sign == Sign::Signed { i64::try_from(integer).is_ok() } else { u64::try_from(integer).is_ok() };
        return fits.then(|| asm.word(integer as u64));
    }
    let Operator::BoxBigInt(own_sign) = asm.operator(value) else { return None };
    let bits = asm.input(value, 0);
    if own_sign != sign {
        require_natural(asm, bits);
    }
    Some(bits)
}

/// `seen` has the operands that were met before, since one may be used many times.
fn known_low_bits(
    asm: &mut Assembler,
    value: NodeId,
    depth: u32,
    seen: &mut FxHashMap<NodeId, NodeId>,
) -> Option<NodeId> {
    match asm.operator(value) {
        Operator::BoxBigInt(_) => Some(asm.input(value, 0)),
        Operator::BigIntArithmetic(op) if depth > 0 => {
            let [left, right] = asm.operands(value).map(|operand| {
                if let Some(&bits) = seen.get(&operand) {
                    return bits;
                }
                let bits = known_low_bits(asm, operand, depth - 1, seen).unwrap_or_else(|| load_or_ask(asm, operand));
                seen.insert(operand, bits);
                bits
            });
            Some(apply(asm, op, left, right))
        }
        _ => asm.cell_of::<BigInt>(value).map(|constant| asm.word(constant.to_u64_wrapping())),
    }
}

/// An operand that is not yet known may be later. One that lies too deep is not looked into again.
fn load_or_ask(asm: &mut Assembler, value: NodeId) -> NodeId {
    match asm.operator(value) {
        Operator::BigIntArithmetic(_) => load_low_bits(asm, value),
        _ => asm.unary(Operator::BigIntLowBits, value),
    }
}

fn is_negative(asm: &mut Assembler, bigint: NodeId) -> NodeId {
    let flag = asm.load(IS_NEGATIVE, bigint);
    asm.unary(Operator::ToBoolean, flag)
}

/// Reads a BigInt modulo 2^64 from its cell.
pub(super) fn load_low_bits(asm: &mut Assembler, bigint: NodeId) -> NodeId {
    let (digit, zero, is_negative) = (asm.load(LOW_DIGIT, bigint), asm.word(0), is_negative(asm, bigint));
    let negated = apply(asm, Binary::Sub, zero, digit);
    asm.select(Rep::Word, is_negative, negated, digit)
}

/// What [`Operator::CheckBigInt64`] does, to a value that has to be read from its cell.
pub(super) fn check_and_load(asm: &mut Assembler, value: NodeId, sign: Sign) -> NodeId {
    asm.check_class(Class::BigInt, value);
    let length = asm.load(LENGTH, value);
    let is_short = asm.binary(Operator::Uint32Compare(Relation::LessEqual), length, 1);
    asm.check(is_short, Reason::Overflow);
    let flag = asm.load(IS_NEGATIVE, value);
    if sign == Sign::Unsigned {
        let is_natural = asm.binary(Operator::Int32Compare(Relation::Equal), flag, 0);
        asm.check(is_natural, Reason::Overflow);
        return asm.load(LOW_DIGIT, value);
    }
    // The magnitude fits if the bits come out with the sign that the number has.
    let (bits, count, flag) = (load_low_bits(asm, value), asm.word(BITS - 1), asm.unary(Operator::Int32ToInt64, flag));
    let top_bit = apply(asm, Binary::ShiftRight, bits, count);
    require(asm, Relation::Equal, sign, top_bit, flag);
    bits
}

/// `BigInt.asIntN` and `BigInt.asUintN`, for a constant width of at most 64 bits.
pub fn wrap(asm: &mut Assembler, width: NodeId, value: NodeId, sign: Sign) -> Option<NodeId> {
    let width = asm.as_int32(width).filter(|width| (1..=64).contains(width))?;
    if !asm.may_guess(asm.current_origin) || !asm.ty(value).may_be(Types::BIGINT) {
        return None;
    }
    let mut bits = checked_low_bits(asm, value);
    if width < 64 {
        let unused = asm.word(BITS - width as u64);
        let high = apply(asm, Binary::ShiftLeft, bits, unused);
        bits =
            apply(asm, if sign == Sign::Signed { Binary::ShiftRightSigned } else { Binary::ShiftRight }, high, unused);
    }
    Some(asm.unary(Operator::BoxBigInt(sign), bits))
}

/// `Number(value)`, if the value is a BigInt that was just boxed.
pub fn to_number(asm: &mut Assembler, value: NodeId) -> Option<NodeId> {
    let is_boxed = matches!(asm.operator(value), Operator::BoxBigInt(_)) && asm.has_never_failed(asm.current_origin);
    let bits = is_boxed.then(|| known_bits(asm, value, Sign::Signed))??;
    Some(asm.unary(Operator::Int64ToFloat64, bits))
}

/// `BigInt(value)`, if the value is known to be an int32.
pub fn from_int32(asm: &mut Assembler, value: NodeId) -> Option<NodeId> {
    let bits = asm.ty(value).is(Types::INT32).then(|| asm.unary(Operator::Int32ToInt64, value))?;
    Some(asm.unary(Operator::BoxBigInt(Sign::Signed), bits))
}
