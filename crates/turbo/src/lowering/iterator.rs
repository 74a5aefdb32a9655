//! Advances a built-in iterator without a slow path. Those of arrays, strings, maps and sets need no call.

use minijs_object::{
    ArrayIterator, ElementType, ElementsKind, Gc, Hint, Intrinsic, KeyedSite, Kind, NativeFunction, OrderedIterator,
    Payload, StringIterator, Value, Vm, Yields, layout,
};

use super::{allocate_array, allocate_object, string_of_unit};
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{
    AliasClass, Class, Element, Field, Flow, Helper, Likely, NodeId, Operator, Reason, Relation, Rep, Role, Sign,
    TagTest, Types, Width,
};
use crate::specialization::{dense_test, load_typed, typed_array_storage};

const REALM: Field = fields::tagged(Role::Internal, layout::NATIVE_REALM, AliasClass::IMMUTABLE, Types::INTERNAL);
const HAS_STEP: Field = fields::raw(Role::Internal, layout::NATIVE_HAS_STEP, Width::Uint8, AliasClass::IMMUTABLE);
const STEPPED_KEY: Field = fields::tagged(Role::Internal, layout::VM_STEPPED_KEY, AliasClass::POSITION, Types::VALUE);
const DESCRIPTOR: Field = fields::raw(Role::Internal, layout::NATIVE_DESCRIPTOR, Width::Word, AliasClass::IMMUTABLE);
const CLASS: Field = Field { offset: layout::INSTANCE_CLASS, ..DESCRIPTOR };
const YIELDS: Field = Field { offset: layout::ARRAY_ITERATOR_YIELDS, ..HAS_STEP };

const TARGET: Field = fields::tagged(
    Role::Internal,
    layout::ARRAY_ITERATOR_TARGET,
    AliasClass::ITERATED,
    Types::OBJECT.union(Types::HOLE),
);
const INDEX: Field = fields::raw(Role::Internal, layout::ARRAY_ITERATOR_INDEX, Width::Uint32, AliasClass::POSITION);
const STRING: Field = Field { offset: layout::STRING_ITERATOR_STRING, types: Types::STRING, ..REALM };
const POSITION: Field = Field { offset: layout::STRING_ITERATOR_POSITION, ..INDEX };

/// Checks that `next` is a built-in function of the running realm that has a step.
pub fn check_native_step(asm: &mut Assembler, next: NodeId) {
    asm.check_class(Class::Object, next);
    let kind = asm.load(fields::KIND, next);
    let is_native = asm.binary(Operator::Int32Compare(Relation::Equal), kind, Kind::NativeFunction as i32);
    asm.check(is_native, Reason::WrongTarget);
    let (realm, has_step) = (asm.load(REALM, next), asm.load(HAS_STEP, next));
    let running_realm = asm.feedback(asm.current_origin).realm;
    asm.check_identical(realm, Value::from(running_realm), Reason::WrongTarget);
    let has_step = asm.unary(Operator::ToBoolean, has_step);
    asm.check(has_step, Reason::WrongTarget);
}

/// The two ways on from a step. The assembler is left on the one that has an item.
pub struct Step {
    pub item: NodeId,
    pub end: Flow,
}

impl Step {
    /// Advances the iterator, if the site has seen only steps that are quick.
    pub fn take(asm: &mut Assembler, iterator: NodeId, next: NodeId, site: &KeyedSite) -> Option<Self> {
        let (origin, hint) = (asm.current_origin, asm.hint(asm.current_origin));
        let gives = hint & (Hint::STEPPED_VALUE | Hint::STEPPED_PAIR);
        if gives.is_empty() || hint.contains(Hint::STEPPED_SLOWLY) || !asm.may_guess(origin) {
            return None;
        }
        let is_uniform = asm.has_never_failed(origin) && gives != Hint::STEPPED_VALUE | Hint::STEPPED_PAIR;
        let gives_pairs = is_uniform && gives == Hint::STEPPED_PAIR;
        Some(match hint - gives {
            Hint::STEPPED_STRING if is_uniform => Self::over_string(asm, iterator, next),
            Hint::STEPPED_ARRAY if is_uniform && let Some(source) = Source::of(site) => {
                Self::over_array(asm, iterator, next, source, gives_pairs)
            }
            Hint::STEPPED_MAP if is_uniform => {
                check_iterator::<OrderedIterator<Value>>(asm, iterator, next, Intrinsic::MapIteratorPrototype);
                Self::over_collection::<Value>(asm, iterator, next, gives_pairs)
            }
            Hint::STEPPED_SET if is_uniform => {
                check_iterator::<OrderedIterator<()>>(asm, iterator, next, Intrinsic::SetIteratorPrototype);
                Self::over_collection::<()>(asm, iterator, next, gives_pairs)
            }
            _ => Self::in_rust(asm, iterator, next, gives_pairs),
        })
    }

    fn in_rust(asm: &mut Assembler, iterator: NodeId, next: NodeId, gives_pairs: bool) -> Self {
        let (key, value, end) = step_in_rust(asm, iterator, next, gives_pairs);
        Self { item: if gives_pairs { pair(asm, key, value) } else { value }, end }
    }

    fn over_collection<V>(asm: &mut Assembler, iterator: NodeId, next: NodeId, gives_pairs: bool) -> Self {
        let (key, value, others) = super::collection::take_entry::<V>(asm, iterator, gives_pairs);
        let taken = asm.flow;
        asm.merge(&others);
        let (other_key, other_value, end) = step_in_rust(asm, iterator, next, gives_pairs);
        let value = asm.join([(taken, value), (asm.flow, other_value)]);
        if !gives_pairs {
            return Self { item: value, end };
        }
        let key = asm.phi(&[key, other_key]);
        Self { item: pair(asm, key, value), end }
    }

    fn over_array(asm: &mut Assembler, iterator: NodeId, next: NodeId, source: Source, gives_pairs: bool) -> Self {
        check_iterator::<ArrayIterator>(asm, iterator, next, Intrinsic::ArrayIteratorPrototype);
        let (yields, expected) =
            (asm.load(YIELDS, iterator), if gives_pairs { Yields::Entries } else { Yields::Values });
        let is_expected = asm.binary(Operator::Int32Compare(Relation::Equal), yields, expected as i32);
        asm.check(is_expected, Reason::WrongType);
        let (target, index) = (asm.load(TARGET, iterator), asm.load(INDEX, iterator));
        let has_ended = asm.identical(target, Value::HOLE);
        asm.check_not(has_ended, Reason::WrongValue);
        let (data, length) = source.storage(asm, target);
        let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), index, length);
        let end = asm.branch(is_inside, Likely::Either);
        let value = source.read(asm, target, data, index);
        let following = asm.binary(Operator::Int32Add, index, 1);
        asm.store(INDEX, iterator, iterator, following);
        let item = if gives_pairs { pair(asm, index, value) } else { value };
        // Ending the iterator is left to Rust, which refuses if a buffer has been detached.
        let goes_on = std::mem::replace(&mut asm.flow, end);
        call_step(asm, Helper::Step, iterator, next);
        Self { item, end: std::mem::replace(&mut asm.flow, goes_on) }
    }

    fn over_string(asm: &mut Assembler, iterator: NodeId, next: NodeId) -> Self {
        check_iterator::<StringIterator>(asm, iterator, next, Intrinsic::StringIteratorPrototype);
        let (string, position) = (asm.load(STRING, iterator), asm.load(POSITION, iterator));
        let length = asm.load(fields::STRING_LENGTH, string);
        let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), position, length);
        let end = asm.branch(is_inside, Likely::Either);
        let unit = asm.binary(Operator::StringCharCode, string, position);
        let may_start_pair = crate::calls::is_surrogate(asm, unit, 0xD800);
        let code_point = |asm: &mut Assembler| {
            let item = call_step(asm, Helper::Step, iterator, next);
            asm.typed(item, Types::STRING | Types::INTERNAL)
        };
        let item = asm.if_else(may_start_pair, Likely::False, code_point, |asm| {
            let following = asm.binary(Operator::Int32Add, position, 1);
            asm.store(POSITION, iterator, iterator, following);
            string_of_unit(asm, unit)
        });
        Self { item, end }
    }
}

/// A call of a built-in iterator's `next`. The result is allocated in the graph, so that escape analysis can remove it.
pub fn call_next(asm: &mut Assembler, iterator: NodeId, next: Gc<NativeFunction>) -> Option<NodeId> {
    if next.realm != asm.feedback(asm.current_origin).realm || !asm.has_never_failed(asm.current_origin) {
        return None;
    }
    let sample = asm.vm.in_realm(next.realm, |vm| vm.step_result(None)).as_object()?;
    let next = asm.constant(next);
    let item = call_step(asm, Helper::Step, iterator, next);
    let done = asm.identical(item, Value::HOLE);
    let value = asm.select(Rep::Tagged, done, Value::UNDEFINED, item);
    Some(allocate_object(asm, sample.shape(), &[value, done]))
}

/// Gives the first half of the item if that is a pair, the rest of it, and the way on from the end.
fn step_in_rust(asm: &mut Assembler, iterator: NodeId, next: NodeId, gives_pairs: bool) -> (NodeId, NodeId, Flow) {
    let value = call_step(asm, if gives_pairs { Helper::StepPair } else { Helper::Step }, iterator, next);
    let has_ended = asm.identical(value, Value::HOLE);
    let goes_on = asm.not(has_ended);
    let end = asm.branch(goes_on, Likely::Either);
    if !gives_pairs {
        return (NodeId::NONE, value, end);
    }
    let address = std::ptr::from_ref::<Vm>(asm.vm) as u64;
    let vm = asm.word(address);
    (asm.load(STEPPED_KEY, vm), value, end)
}

fn call_step(asm: &mut Assembler, helper: Helper, iterator: NodeId, next: NodeId) -> NodeId {
    let value = asm.call_helper(helper, &[iterator, next]);
    let realm = asm.feedback(asm.current_origin).realm;
    asm.commit_unless(value, realm.into());
    value
}

/// It is allocated in the graph, so that escape analysis can remove it.
fn pair(asm: &mut Assembler, key: NodeId, value: NodeId) -> NodeId {
    allocate_array(asm, ElementsKind::ANY, &[key, value])
}

/// Checks that the iterator holds a `T`, and that `next`, which is built in, is the method of its prototype.
fn check_iterator<T: Payload>(asm: &mut Assembler, iterator: NodeId, next: NodeId, prototype: Intrinsic) {
    asm.check_class(Class::Object, iterator);
    let kind = asm.load(fields::KIND, iterator);
    let has_payload = asm.binary(Operator::Int32Compare(Relation::Equal), kind, Kind::Payload as i32);
    asm.check(has_payload, Reason::WrongType);
    let class = std::ptr::from_ref(T::class()) as u64;
    let native = std::ptr::from_ref(asm.vm.original_member(prototype, "next")) as u64;
    for (field, cell, expected) in [(CLASS, iterator, class), (DESCRIPTOR, next, native)] {
        let (found, expected) = (asm.load(field, cell), asm.word(expected));
        let is_same = asm.binary(Operator::Int64Compare(Relation::Equal, Sign::Unsigned), found, expected);
        asm.check(is_same, Reason::WrongType);
    }
}

/// What the iterators of a site go over.
#[derive(Clone, Copy)]
enum Source {
    /// Dense arrays, whose tags have had these bits.
    Dense(ElementsKind),
    Typed(ElementType),
}

impl Source {
    fn of(site: &KeyedSite) -> Option<Self> {
        if site.elements_kinds().all(ElementsKind::is_dense) {
            return site.elements_kinds().reduce(ElementsKind::join).map(Self::Dense);
        }
        let number = site.elements_kinds().next()?.element_type().filter(|_| site.elements_kinds().count() == 1)?;
        Some(ElementType::ALL[usize::from(number)]).filter(|&element| element != ElementType::Float16).map(Self::Typed)
    }

    /// Checks the target, and gives the address and the number of its elements.
    fn storage(self, asm: &mut Assembler, target: NodeId) -> (NodeId, NodeId) {
        match self {
            Self::Typed(element) => {
                asm.unary(Operator::CheckTag(TagTest::exactly(ElementsKind::typed(element as u8).0)), target);
                typed_array_storage(asm, target)
            }
            Self::Dense(kind) => {
                asm.check_class(Class::Array, target);
                asm.unary(Operator::CheckTag(dense_test(0, ElementsKind::HOLEY_ANY.0 & !kind.0)), target);
                let elements = asm.load(fields::ELEMENTS, target);
                (elements, asm.load(fields::LENGTH, elements))
            }
        }
    }

    fn read(self, asm: &mut Assembler, target: NodeId, data: NodeId, index: NodeId) -> NodeId {
        let kind = match self {
            Self::Typed(element) => return load_typed(asm, element, [data, index, target]),
            Self::Dense(kind) => kind,
        };
        let mut types = if kind.0 & ElementsKind::DOUBLE_BIT == 0 { Types::INT32 } else { Types::VALUE };
        types.set(Types::HOLE, kind.is_holey());
        let value = asm.emit(Operator::LoadElement(Element::Tagged(types)), &[data, index, data]);
        let is_hole = asm.identical(value, Value::HOLE);
        asm.check_not(is_hole, Reason::Hole);
        value
    }
}
