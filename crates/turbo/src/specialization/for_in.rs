//! `for (key in object)` over the keys that a shape lists, and the uses of such a key.
//!
//! While the object keeps its shape, each key is still present, and where the shape lists only plain enumerable
//! properties, a key's position is also its slot.

use minijs_bytecode::Instruction;
use minijs_interpreter::EnumeratorLayout as Layout;
use minijs_object::{Value, layout};

use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{AliasClass, Class, Element, Field, Likely, NodeId, Operator, Reason, Relation, Role, Types, Width};
use crate::lowering::slow_path_of;

const OBJECT: Field = fields::tagged(Role::Internal, Layout::OBJECT, AliasClass::IMMUTABLE, Types::OBJECT);
const KEYS: Field = Field { offset: Layout::KEYS, types: Types::INTERNAL, ..OBJECT };
const KEY_COUNT: Field = fields::raw(Role::Internal, layout::HEADER_WORD, Width::Uint32, AliasClass::IMMUTABLE);
const LISTED_COUNT: Field = Field { offset: Layout::LISTED_COUNT, ..KEY_COUNT };
const SHAPE: Field = Field { offset: Layout::SHAPE, class: AliasClass::OTHER, ..KEY_COUNT };
const FIELD_SHAPE: Field = Field { offset: Layout::FIELD_SHAPE, ..SHAPE };
const INLINE_COUNT: Field = Field { offset: Layout::INLINE_COUNT, ..KEY_COUNT };
const POSITION: Field = Field { offset: Layout::POSITION, class: AliasClass::POSITION, ..KEY_COUNT };

pub fn next_key(asm: &mut Assembler, instruction: Instruction, enumerator: NodeId) -> NodeId {
    let (keys, position) = (asm.load(KEYS, enumerator), asm.load(POSITION, enumerator));
    let count = asm.load(LISTED_COUNT, enumerator);
    let has_listed = asm.binary(Operator::Int32Compare(Relation::Less), position, count);
    let take = |asm: &mut Assembler| {
        let first = asm.unary(Operator::Interior(size_of::<minijs_heap::Header>() as i32), keys);
        let key = asm.emit(Operator::LoadElement(Element::Tagged(Types::INTERNED_STRING)), &[first, position, keys]);
        let next = asm.binary(Operator::Int32Add, position, 1);
        asm.store(POSITION, enumerator, enumerator, next);
        key
    };
    let ask = |asm: &mut Assembler| {
        let key = asm.emit(Operator::CallSlowPath(slow_path_of(instruction)), &[enumerator]);
        asm.typed(key, Types::STRING | Types::HOLE)
    };
    let next_listed = |asm: &mut Assembler| {
        let object = asm.load(OBJECT, enumerator);
        if_has_shape(asm, object, (enumerator, SHAPE), take, ask)
    };
    let next_other = |asm: &mut Assembler| {
        let count = asm.load(KEY_COUNT, keys);
        let has_more = asm.binary(Operator::Int32Compare(Relation::Less), position, count);
        if asm.has_never_failed(asm.current_origin) {
            asm.check_not(has_more, Reason::WrongShape);
            return asm.hole();
        }
        asm.if_else(has_more, Likely::Either, ask, |asm| asm.hole())
    };
    let key = asm.if_else(has_listed, Likely::Either, next_listed, next_other);
    asm.note_enumerated_key(key, enumerator);
    key
}

/// Does `fast` if the object has the shape in a field of the enumerator. Until it has once not, that is only checked.
fn if_has_shape(
    asm: &mut Assembler,
    object: NodeId,
    (enumerator, field): (NodeId, Field),
    fast: impl FnOnce(&mut Assembler) -> NodeId,
    slow: impl FnOnce(&mut Assembler) -> NodeId,
) -> NodeId {
    let (found, listed) = (asm.load(fields::SHAPE, object), asm.load(field, enumerator));
    let is_same = asm.binary(Operator::Int32Compare(Relation::Equal), found, listed);
    if asm.has_never_failed(asm.current_origin) {
        asm.check(is_same, Reason::WrongShape);
        return fast(asm);
    }
    asm.if_else(is_same, Likely::Either, fast, slow)
}

fn enumerator_for(asm: &mut Assembler, object: NodeId, key: NodeId) -> Option<NodeId> {
    let enumerator = asm.enumerator_of(key).filter(|_| asm.may_guess(asm.current_origin))?;
    asm.check_class(Class::Object, object);
    Some(enumerator)
}

/// `object[key]`, if the key is a loop's current one.
pub fn load_enumerated(asm: &mut Assembler, instruction: Instruction, object: NodeId, key: NodeId) -> Option<NodeId> {
    let enumerator = enumerator_for(asm, object, key)?;
    let read = |asm: &mut Assembler| {
        let (position, inline_count) = (asm.load(POSITION, enumerator), asm.load(INLINE_COUNT, enumerator));
        let index = asm.binary(Operator::Int32Sub, position, 1);
        let is_inline = asm.binary(Operator::Int32Compare(Relation::Less), index, inline_count);
        let in_object = |asm: &mut Assembler| {
            let slots = asm.unary(Operator::Interior(layout::OBJECT_SIZE), object);
            asm.emit(Operator::LoadElement(Element::Volatile(Types::VALUE)), &[slots, index, object])
        };
        asm.if_else(is_inline, Likely::Either, in_object, |asm| {
            let (slots, index) = (asm.load(fields::SLOTS, object), asm.binary(Operator::Int32Sub, index, inline_count));
            asm.emit(Operator::LoadElement(Element::Volatile(Types::VALUE)), &[slots, index, object])
        })
    };
    Some(if_has_shape(asm, object, (enumerator, FIELD_SHAPE), read, |asm| {
        let value = asm.emit(Operator::CallSlowPath(slow_path_of(instruction)), &[object, key]);
        asm.typed(value, Types::VALUE)
    }))
}

/// Whether `object` has its own `key`, if that is a loop's current one. `ask` is the general way to find out.
pub fn has_own_enumerated(
    asm: &mut Assembler,
    object: NodeId,
    key: NodeId,
    ask: impl FnOnce(&mut Assembler) -> NodeId,
) -> Option<NodeId> {
    let enumerator = enumerator_for(asm, object, key)?;
    Some(if_has_shape(asm, object, (enumerator, SHAPE), |asm| asm.constant(Value::TRUE), ask))
}
