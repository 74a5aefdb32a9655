//! Uses what fields are known to hold, and keeps stores from making that untrue.

use minijs_heap::Gc;
use minijs_object::{FieldType, Shape};

use crate::assembler::Assembler;
use crate::graph::{Claim, Class, Field, MinusZero, NodeId, Operator, ShapeSet, Types};

/// Says of a load what holds for all of these fields.
///
/// That they hold numbers is relied on at once. That they hold objects of one shape is only noted, since the code has to
/// go when that changes, and it may turn out to spare no check.
pub fn narrow_load(asm: &mut Assembler, load: Field, fields: &[Gc<Shape>]) -> Field {
    let field_type = fields.iter().fold(FieldType::Unset, |union, field| union.union(field.field_type()));
    let types = match field_type {
        FieldType::Int32 => Types::INT32,
        FieldType::Number => Types::NUMBER,
        FieldType::Object { shape, may_be_nullish } if shape.is_stable() && asm.may_depend() => {
            let claim = Claim { shape: asm.shape_id(shape), may_be_nullish };
            return Field { claim: asm.offer_claim(claim, fields), ..load };
        }
        _ => return load,
    };
    let holds = fields.iter().all(|field| {
        let watchpoint = field.watch_field_type(asm.vm);
        asm.depend_on(watchpoint)
    });
    if holds { Field { types, ..load } } else { load }
}

/// Gives the value to store in a field, after a check that the field admits it.
///
/// Types only widen, so the code need not depend on this one. Where a check would be likely to fail, or would uphold
/// nothing of use, the field is made to admit anything instead.
pub fn admitted_value(asm: &mut Assembler, field: Gc<Shape>, value: NodeId) -> NodeId {
    let field_type = field.field_type();
    let types = asm.ty(value).types;
    let admitted = match field_type {
        FieldType::Any => return value,
        FieldType::Int32 => Types::INT32,
        FieldType::Number => Types::NUMBER,
        FieldType::Nullish | FieldType::Object { may_be_nullish: true, .. } => Types::NULLISH,
        FieldType::Unset | FieldType::Object { .. } => Types::empty(),
    };
    if admitted.contains(types) {
        return value;
    }
    if let Some(constant) = asm.value_of(value) {
        field.widen_field(asm.vm, constant);
        return value;
    }
    let may_check = asm.may_guess(asm.current_origin);
    match field_type {
        FieldType::Int32 if may_check => return asm.check_int32(value, MinusZero::Fails),
        FieldType::Number if may_check => asm.check_class(Class::Number, value),
        FieldType::Object { shape, may_be_nullish } if may_check && shape.is_stable() => {
            let id = asm.shape_id(shape);
            if may_be_nullish && types.intersects(Types::NULLISH) {
                asm.unary(Operator::CheckShapeOrNullish(id), value);
            } else {
                asm.unary(Operator::CheckShape(ShapeSet::new(&[id])), value);
            }
        }
        _ => field.widen_field_to(asm.vm, FieldType::Any),
    }
    value
}
