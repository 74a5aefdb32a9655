//! The methods of `DataView` that read and write numbers.

use minijs_object::{ElementType, Kind, layout};

use super::Call;
use super::object::has_kind;
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{
    AliasClass, Class, Element, Field, Helper, MinusZero, NodeId, Operator, Reason, Relation, Rep, Role, Types, Width,
};

const BUFFER: Field = fields::tagged(Role::Internal, layout::DATA_VIEW_BUFFER, AliasClass::IMMUTABLE, Types::OBJECT);
const OFFSET: Field = fields::raw(Role::Internal, layout::DATA_VIEW_OFFSET, Width::Uint32, AliasClass::IMMUTABLE);
/// All ones if the view follows its buffer's length.
const LENGTH: Field = Field { offset: layout::DATA_VIEW_LENGTH, ..OFFSET };
const BYTES: Field = fields::raw(Role::Internal, layout::BUFFER_DATA, Width::Word, AliasClass::OTHER);
const BYTE_COUNT: Field = fields::raw(Role::Internal, layout::BUFFER_LENGTH, Width::Uint32, AliasClass::OTHER);

/// The bytes of one number in a buffer.
struct Place {
    buffer: NodeId,
    bytes: NodeId,
    start: NodeId,
    size: i32,
    is_little_endian: NodeId,
}

impl Place {
    /// The index of a byte, counted from the least significant one.
    fn index(&self, asm: &mut Assembler, byte: i32) -> NodeId {
        let position = asm.select(Rep::Int32, self.is_little_endian, byte, self.size - 1 - byte);
        asm.binary(Operator::Int32Add, self.start, position)
    }

    /// Up to four bytes as an integer.
    fn read(&self, asm: &mut Assembler, bytes: std::ops::Range<i32>, is_signed: bool) -> NodeId {
        bytes.clone().fold(asm.int32(0), |bits, byte| {
            let element = if is_signed && byte == bytes.end - 1 { Element::Int8 } else { Element::Uint8 };
            let index = self.index(asm, byte);
            let part = asm.emit(Operator::LoadElement(element), &[self.bytes, index, self.buffer]);
            let part = asm.binary(Operator::Int32Shl, part, 8 * (byte - bytes.start));
            asm.binary(Operator::Int32Or, part, bits)
        })
    }

    /// Writes up to four bytes from an integer.
    fn write(&self, asm: &mut Assembler, bytes: std::ops::Range<i32>, bits: NodeId) {
        for byte in bytes.clone() {
            let (index, part) = (self.index(asm, byte), asm.binary(Operator::Int32Sar, bits, 8 * (byte - bytes.start)));
            asm.emit(Operator::StoreElement(Element::Uint8), &[self.bytes, index, self.buffer, part]);
        }
    }
}

/// The bits of a value as an element, 32 at a time from the least significant up.
fn encode(asm: &mut Assembler, element: ElementType, value: NodeId) -> Vec<NodeId> {
    let helpers: &[Helper] = match element {
        ElementType::Float32 => &[Helper::Float32Bits],
        ElementType::Float64 => &[Helper::Float64LowBits, Helper::Float64HighBits],
        _ => return vec![asm.unary(Operator::CheckTruncateToInt32(true), value)],
    };
    let number = asm.check_number(value, true);
    helpers.iter().map(|&helper| asm.call_helper(helper, &[number])).collect()
}

pub(super) fn get(asm: &mut Assembler, element: ElementType, call: Call) -> Option<NodeId> {
    let order = call.argument(asm, 1);
    let size = size_of_number(asm, element)?;
    let place = locate(asm, call, size, order);
    let is_signed = matches!(element, ElementType::Int8 | ElementType::Int16 | ElementType::Int32);
    let bits = place.read(asm, 0..place.size.min(4), is_signed);
    Some(match element {
        ElementType::Uint32 => asm.unary(Operator::Uint32ToFloat64, bits),
        ElementType::Float32 => asm.call_helper(Helper::Float32FromBits, &[bits]),
        ElementType::Float64 => {
            let high = place.read(asm, 4..8, false);
            asm.call_helper(Helper::Float64FromBits, &[bits, high])
        }
        _ => bits,
    })
}

pub(super) fn set(asm: &mut Assembler, element: ElementType, call: Call) -> Option<NodeId> {
    let [value, order] = [1, 2].map(|index| call.argument(asm, index));
    let size = size_of_number(asm, element)?;
    let place = locate(asm, call, size, order);
    for (first, bits) in [0, 4].into_iter().zip(encode(asm, element, value)) {
        place.write(asm, first..place.size.min(first + 4), bits);
    }
    Some(asm.undefined())
}

/// The size of an element, unless this site leaves it to the builtin.
fn size_of_number(asm: &Assembler, element: ElementType) -> Option<i32> {
    let is_rare = matches!(element, ElementType::Float16 | ElementType::BigInt64 | ElementType::BigUint64);
    // Nearly every failure here is a throw, which says nothing that would make a second guess better.
    (!is_rare && asm.has_never_failed(asm.current_origin)).then(|| element.size() as i32)
}

/// Checks that the view lies within its buffer, and the number within the view.
fn locate(asm: &mut Assembler, call: Call, size: i32, order: NodeId) -> Place {
    asm.check_class(Class::Object, call.receiver);
    let is_view = has_kind(asm, call.receiver, Kind::DataView);
    asm.check(is_view, Reason::WrongType);
    let [buffer, offset, length] = [BUFFER, OFFSET, LENGTH].map(|field| asm.load(field, call.receiver));
    let count = asm.load(BYTE_COUNT, buffer);
    let available = asm.binary(Operator::Int32Sub, count, offset);
    let follows_buffer = asm.binary(Operator::Int32Compare(Relation::Less), length, 0);
    let length = asm.select(Rep::Int32, follows_buffer, available, length);
    for (needed, present) in [(offset, count), (length, available)] {
        let fits = asm.binary(Operator::Uint32Compare(Relation::LessEqual), needed, present);
        asm.check(fits, Reason::OutOfBounds);
    }
    let index = call.argument(asm, 0);
    let index = asm.check_int32(index, MinusZero::IsZero);
    let last = asm.binary(Operator::Int32Add, index, size - 1);
    [index, last].into_iter().for_each(|index| _ = asm.binary(Operator::CheckBounds, index, length));
    let (bytes, start) = (asm.load(BYTES, buffer), asm.binary(Operator::Int32Add, offset, index));
    Place { buffer, bytes, start, size, is_little_endian: asm.unary(Operator::ToBoolean, order) }
}
