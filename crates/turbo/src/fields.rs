//! The fields of the object model that optimized code reads and writes.

use minijs_object::{ElementsKind, PropertyKey, Slot, Value, layout};
use minijs_runtime::Coroutine;

use crate::assembler::Assembler;
use crate::graph::{AliasClass, Element, Field, NodeId, Operator, Role, TagTest, Types, Width};
use crate::vectorizer::type_of_element;

pub const WORD: i32 = size_of::<Value>() as i32;

pub const fn raw(role: Role, offset: i32, width: Width, class: AliasClass) -> Field {
    let types = if matches!(width, Width::Word) { Types::RAW } else { Types::INT32 };
    Field { role, offset, width, class, types, claim: None }
}

pub const fn tagged(role: Role, offset: i32, class: AliasClass, types: Types) -> Field {
    Field { role, offset, width: Width::Tagged, class, types, claim: None }
}

pub const SHAPE: Field = raw(Role::Shape, layout::HEADER_WORD, Width::Uint32, AliasClass::SHAPE);
pub const KIND: Field = raw(Role::Internal, layout::HEADER_KIND, Width::Uint8, AliasClass::IMMUTABLE);
pub const TAG: Field = raw(Role::Tag, layout::HEADER_TAG, Width::Uint8, AliasClass::TAG);
pub const NUMBER_TAG: Field = Field { role: Role::NumberTag, ..TAG };
/// The tag of a typed array, which never changes.
pub const FIXED_TAG: Field = Field { class: AliasClass::IMMUTABLE, ..TAG };
pub const SLOTS: Field = raw(Role::Slots, layout::OBJECT_SLOTS, Width::Word, AliasClass::SLOTS);
pub const ELEMENTS: Field = raw(Role::Elements, layout::OBJECT_ELEMENTS, Width::Word, AliasClass::STORE);
/// Of elements that are not sparse.
pub const LENGTH: Field = raw(Role::Length, layout::ELEMENTS_LENGTH, Width::Uint32, AliasClass::STORE);
pub const CAPACITY: Field = raw(Role::Capacity, layout::ELEMENTS_CAPACITY, Width::Uint32, AliasClass::STORE);
pub const TYPED_DATA: Field = Field { class: AliasClass::OTHER, ..ELEMENTS };
pub const TYPED_LENGTH: Field = raw(Role::Length, layout::TYPED_ARRAY_LENGTH, Width::Uint32, AliasClass::OTHER);
pub const STRING_LENGTH: Field = raw(Role::Length, layout::STRING_LENGTH, Width::Uint32, AliasClass::IMMUTABLE);

pub const TEMPLATE: Field = tagged(Role::Internal, layout::CLOSURE_TEMPLATE, AliasClass::IMMUTABLE, Types::INTERNAL);
pub const CLOSURE_CONTEXT: Field = Field { offset: layout::CLOSURE_CONTEXT, ..TEMPLATE };
pub const CONTEXT_PARENT: Field = Field { offset: layout::CONTEXT_PARENT, ..TEMPLATE };
pub const GETTER: Field = Field { offset: layout::ACCESSOR_GETTER, types: Types::VALUE, ..TEMPLATE };
pub const SETTER: Field = Field { offset: layout::ACCESSOR_SETTER, ..GETTER };
pub const SHARED_ENTRY: Field = raw(Role::Internal, layout::TEMPLATE_ENTRY, Width::Word, AliasClass::OTHER);
pub const SHARED_CODE: Field =
    tagged(Role::Internal, layout::TEMPLATE_CODE, AliasClass::OTHER, Types::INTERNAL.union(Types::HOLE));

pub const COROUTINE_POINT: Field = raw(Role::Internal, Coroutine::POINT_OFFSET, Width::Uint32, AliasClass::OTHER);
pub const COROUTINE_STATE: Field = raw(Role::Internal, Coroutine::STATE_OFFSET, Width::Uint8, AliasClass::OTHER);
pub const COROUTINE_MODE: Field = Field { offset: Coroutine::MODE_OFFSET, ..COROUTINE_STATE };

pub const COROUTINE_DELEGATE: Field = tagged(Role::Internal, Coroutine::FIRST_OFFSET, AliasClass::OTHER, Types::VALUE);
pub const COROUTINE_DELEGATE_NEXT: Field = Field { offset: Coroutine::LAST_OFFSET, ..COROUTINE_DELEGATE };
pub const COROUTINE_IS_SPECIAL: Field = Field { offset: Coroutine::IS_SPECIAL_OFFSET, ..COROUTINE_STATE };

pub fn coroutine_register(index: usize) -> Field {
    tagged(Role::Internal, Coroutine::REGISTERS_OFFSET + WORD * index as i32, AliasClass::OTHER, Types::ANY)
}

pub fn property(key: PropertyKey, slot: Slot, role: Role, types: Types) -> Field {
    tagged(role, layout::slot_offset(slot), property_class(key), types)
}

pub fn property_class(key: PropertyKey) -> AliasClass {
    AliasClass::hashed(key.bits())
}

pub fn context_slot(slot: u32) -> Field {
    tagged(
        Role::ContextSlot,
        layout::CONTEXT_SLOTS + WORD * slot as i32,
        AliasClass::hashed(u64::from(slot) + 1),
        Types::ANY,
    )
}

/// The value of the global's cell at this address, or of any module binding's.
pub fn cell_value(global: Option<u64>, types: Types) -> Field {
    tagged(Role::Cell, layout::CELL_VALUE, AliasClass::hashed(global.unwrap_or(0)), types)
}

/// What has to be written for a tag that has passed the test to fail it. Code itself only ever sets bits.
pub fn tag_class(test: TagTest) -> AliasClass {
    if ElementsKind(test.value).element_type().is_some() {
        AliasClass::IMMUTABLE
    } else if test.mask == test.value {
        AliasClass::OTHER
    } else if test.mask & !test.value & ElementsKind::DOUBLE_BIT == 0 {
        AliasClass::COARSE_TAG
    } else {
        AliasClass::TAG
    }
}

/// An object's prototype, or the hole.
pub fn load_prototype(asm: &mut Assembler, object: NodeId) -> NodeId {
    load_from_shape(asm, object, layout::SHAPE_PROTOTYPE, Element::Tagged(Types::OBJECT | Types::HOLE))
}

/// A constant field of an object's shape. A shape's id is the low half of its address, so it indexes the heap.
pub fn load_from_shape(asm: &mut Assembler, object: NodeId, offset: i32, element: Element) -> NodeId {
    let heap = asm.request.feedback.address() as u64 & !u64::from(u32::MAX);
    let base = asm.word(heap + offset as u64);
    let shape = asm.load(SHAPE, object);
    let index = asm.binary(Operator::Int32Shr, shape, i32::from(type_of_element(element).size_log2()));
    asm.emit(Operator::LoadElement(element), &[base, index, object])
}
