//! NaN boxing and cell headers in machine IR: the conditions and short sequences that many operators share.

use minijs_machine::Register;
use minijs_machine::Type::{F64, I8, I64};
use minijs_machine::{Argument, Binary, Builder, Call, Callee, Condition, Convention, Operand, Unary};
use minijs_object::{Kind, Value, layout};

pub const NUMBER_TAG: Operand = Operand::Constant(Value::NUMBER_TAG as i64);

pub fn boxed(value: Value) -> Operand {
    Operand::bits(value.bits())
}

pub fn is_value(operand: impl Into<Operand>, value: Value) -> Condition {
    Condition::equal(I64, operand, boxed(value))
}

pub fn is_boxed_int32(value: Register) -> Condition {
    !Condition::below(I64, value, NUMBER_TAG)
}

pub fn is_number(value: Register) -> Condition {
    Condition::shares_bits(I64, value, NUMBER_TAG)
}

/// The hole passes too.
pub fn is_cell(value: Register) -> Condition {
    !Condition::shares_bits(I64, value, Operand::bits(Value::NOT_CELL_MASK))
}

pub fn has_kind(cell: Register, kind: Kind) -> Condition {
    Condition::equal(I8, cell.at(layout::HEADER_KIND), kind as i32)
}

pub fn is_object_cell(cell: Register) -> Condition {
    !Condition::below(I8, cell.at(layout::HEADER_KIND), Kind::FIRST_OBJECT as i32)
}

/// Whether any of these flags is set in a cell's header.
pub fn has_flags(cell: Register, flags: u8) -> Condition {
    Condition::shares_bits(I8, cell.at(layout::HEADER_FLAGS), i32::from(flags))
}

pub fn box_int32(ir: &mut Builder, result: Register, value: Register) {
    ir.binary(Binary::Add, I64, result, value, NUMBER_TAG);
}

/// The double is not a NaN with a payload. Subtracting the tag adds the offset of doubles.
pub fn box_double(ir: &mut Builder, result: Register, value: Register) {
    ir.sequence(|ir| {
        ir.unary(Unary::Reinterpret, F64, result, value);
        ir.binary(Binary::Sub, I64, result, result, NUMBER_TAG);
    });
}

/// Leaves in the scratch register the bits of a boxed double. Any other value gives those of a NaN with a payload.
pub fn double_bits_in_scratch(ir: &mut Builder, value: Register) {
    ir.binary(Binary::Add, I64, Register::SCRATCH, value, NUMBER_TAG);
}

/// Leaves a boxed double in the scratch register for floats.
pub fn double_in_scratch(ir: &mut Builder, value: Register) {
    double_bits_in_scratch(ir, value);
    ir.unary(Unary::Reinterpret, I64, Register::FLOAT_SCRATCH, Register::SCRATCH);
}

/// A call of one of the [`routines`](crate::codegen::routines), which is given the engine and then these arguments. It
/// preserves every register but the scratch ones.
pub fn routine(function: *const (), arguments: impl IntoIterator<Item = Argument>) -> Call {
    Call::new(Convention::Preserving, Callee::Direct(function as u64), arguments)
}
