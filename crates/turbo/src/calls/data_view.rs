//! The methods of `DataView` that read and write integers.

use minijs_object::{Kind, layout};

use super::Call;
use super::object::has_kind;
use crate::assembler::Assembler;
use crate::graph::{
    AliasClass, Class, Element, Field, MinusZero, NodeId, Operator, Reason, Relation, Rep, Role, Types, Width,
};

const fn field(offset: i32, width: Width, class: AliasClass, types: Types) -> Field {
    Field { role: Role::Internal, offset, width, class, types }
}

const BUFFER: Field = field(layout::DATA_VIEW_BUFFER, Width::Tagged, AliasClass::IMMUTABLE, Types::OBJECT);
const OFFSET: Field = field(layout::DATA_VIEW_OFFSET, Width::Uint32, AliasClass::IMMUTABLE, Types::INT32);
/// All ones if the view follows its buffer's length.
const LENGTH: Field = Field { offset: layout::DATA_VIEW_LENGTH, ..OFFSET };
const BYTES: Field = field(layout::BUFFER_DATA, Width::Word, AliasClass::OTHER, Types::RAW);
const BYTE_COUNT: Field = field(layout::BUFFER_LENGTH, Width::Uint32, AliasClass::OTHER, Types::INT32);

/// The bytes of one integer in a buffer.
struct Place {
    buffer: NodeId,
    bytes: NodeId,
    start: NodeId,
}

pub(super) fn reduce(asm: &mut Assembler, name: &str, call: Call) -> Option<NodeId> {
    let (verb, element) = name.split_at_checked(3)?;
    let (size, is_signed) = match element {
        "Int8" | "Uint8" => (1, element == "Int8"),
        "Int16" | "Uint16" => (2, element == "Int16"),
        "Int32" | "Uint32" => (4, element == "Int32"),
        _ => return None,
    };
    let order = call.argument(asm, if verb == "set" { 2 } else { 1 });
    let is_little_endian = asm.truth_of(order).or(asm.ty(order).is(Types::NULLISH).then_some(false))?;
    asm.may_guess(asm.current_origin).then_some(())?;
    let place = locate(asm, call, size);
    // The position of each byte, from the least significant up.
    let positions = (0..size).map(|byte| if is_little_endian { byte } else { size - 1 - byte });
    if verb == "set" {
        let value = call.argument(asm, 1);
        let value = asm.unary(Operator::CheckTruncateToInt32(true), value);
        for (byte, position) in (0..).zip(positions) {
            let (index, part) = (
                asm.binary(Operator::Int32Add, place.start, position),
                asm.binary(Operator::Int32Sar, value, 8 * byte),
            );
            asm.emit(Operator::StoreElement(Element::Uint8), &[place.bytes, index, place.buffer, part]);
        }
        return Some(asm.undefined());
    }
    let bits = (0..).zip(positions).fold(asm.int32(0), |bits, (byte, position)| {
        let element = if is_signed && byte == size - 1 { Element::Int8 } else { Element::Uint8 };
        let index = asm.binary(Operator::Int32Add, place.start, position);
        let part = asm.emit(Operator::LoadElement(element), &[place.bytes, index, place.buffer]);
        let part = asm.binary(Operator::Int32Shl, part, 8 * byte);
        asm.binary(Operator::Int32Or, part, bits)
    });
    Some(if element == "Uint32" { asm.unary(Operator::Uint32ToFloat64, bits) } else { bits })
}

/// Checks that the view lies within its buffer, and the integer within the view.
fn locate(asm: &mut Assembler, call: Call, size: i32) -> Place {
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
    Place { buffer, bytes: asm.load(BYTES, buffer), start: asm.binary(Operator::Int32Add, offset, index) }
}
