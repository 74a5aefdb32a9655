//! Accesses with an integer key: to dense elements, typed arrays and strings.

use minijs_object::{ElementType, ElementsKind, Intrinsic, KeyedFlags, KeyedSite, Protector, TypedArray, Value};

use super::inherited;
use crate::assembler::{Arm, Assembler};
use crate::fields;
use crate::graph::{
    Class, Element, Helper, Likely, MinusZero, NodeId, Operator, Reason, Relation, Rep, Sign, TagTest, Types,
};

const HOLEY: u8 = ElementsKind::HOLEY_BIT;
const DOUBLES: u8 = ElementsKind::DOUBLE_BIT;
const ANYTHING: u8 = ElementsKind::DOUBLE_BIT | ElementsKind::ANY_BIT;
/// The most kinds of receivers that one site tells apart.
const MAX_CASES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ElementAccess {
    Load,
    Store(NodeId),
    Has,
}

/// Receivers for which the access is the same.
#[derive(Clone, Copy)]
enum Case {
    String,
    /// The bits that all the tags seen have, and those that any has.
    Dense {
        all: u8,
        any: u8,
    },
    /// Sealed or frozen.
    Fixed(ElementsKind),
    Typed(ElementType),
}

/// Where an index that is out of bounds is looked for next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inherits {
    Nothing,
    AsObject,
    AsString,
}

struct Site {
    object: NodeId,
    index: NodeId,
    access: ElementAccess,
    flags: KeyedFlags,
}

/// Passes the dense tags that have the first bits and lack the second.
pub fn dense_test(set: u8, clear: u8) -> TagTest {
    TagTest { mask: ElementsKind::DENSE_BIT | set | clear, value: ElementsKind::DENSE_BIT | set }
}

pub fn access(
    asm: &mut Assembler,
    object: NodeId,
    key: NodeId,
    access: ElementAccess,
    feedback: &KeyedSite,
) -> Option<NodeId> {
    let (origin, flags) = (asm.current_origin, feedback.flags());
    if feedback.is_unreached() {
        return asm.may_omit(origin).then(|| asm.deoptimize(Reason::NeverRan));
    }
    if !asm.may_speculate(origin) || flags.contains(KeyedFlags::NAME) || !asm.ty(key).may_be(Types::NUMBER) {
        return None;
    }
    let mut cases = match asm.cell_of::<TypedArray>(object) {
        Some(array) if array.is_direct() => vec![Case::Typed(array.element_type())],
        _ => cases_of(feedback)?,
    };
    // A typed array takes a negative index as it takes any other that is out of bounds.
    let only_typed = cases.iter().all(|case| matches!(case, Case::Typed(_)));
    let flags = match flags.contains(KeyedFlags::OTHER) {
        true if only_typed && asm.may_guess(origin) => flags | KeyedFlags::OUT_OF_BOUNDS,
        true => return None,
        false => flags,
    };
    let site = Site { object, index: asm.check_int32(key, MinusZero::IsZero), access, flags };
    let last = cases.pop()?;
    let mut arms: Vec<Arm> = Vec::new();
    for case in cases {
        let matches = site.test(asm, case);
        let otherwise = asm.branch(matches, Likely::Either);
        let value = site.apply(asm, case)?;
        arms.push((std::mem::replace(&mut asm.flow, otherwise), value));
    }
    match site.tag_test(last) {
        None => asm.check_class(Class::String, object),
        Some(_) if asm.cell_of::<TypedArray>(object).is_some_and(|array| array.is_direct()) => {}
        Some(test) => drop(asm.unary(Operator::CheckTag(test), object)),
    }
    let value = site.apply(asm, last)?;
    arms.push((asm.flow, value));
    Some(asm.join(arms))
}

fn cases_of(feedback: &KeyedSite) -> Option<Vec<Case>> {
    let mut cases = Vec::from_iter(feedback.flags().contains(KeyedFlags::STRING_RECEIVER).then_some(Case::String));
    let mut dense = None;
    for kind in feedback.elements_kinds() {
        match kind.element_type() {
            Some(number) => cases.push(Case::Typed(ElementType::ALL[usize::from(number)])),
            None if kind.is_dense() => {
                dense = Some(dense.map_or((kind.0, kind.0), |(all, any)| (all & kind.0, any | kind.0)))
            }
            None if [ElementsKind::SEALED, ElementsKind::FROZEN].contains(&kind) => cases.push(Case::Fixed(kind)),
            None => return None,
        }
    }
    cases.extend(dense.map(|(all, any)| Case::Dense { all, any }));
    (cases.len() <= MAX_CASES).then_some(cases)
}

impl Site {
    fn tag_test(&self, case: Case) -> Option<TagTest> {
        Some(match (case, self.access) {
            (Case::String, _) => return None,
            (Case::Dense { any, .. }, ElementAccess::Load) => dense_test(0, !any & (HOLEY | ANYTHING)),
            (Case::Dense { all, any }, ElementAccess::Store(_)) => {
                let shared = if all & ANYTHING == any & ANYTHING { all & ANYTHING } else { 0 };
                dense_test(shared, !any & ElementsKind::ANY_BIT)
            }
            (Case::Dense { .. }, _) => dense_test(0, 0),
            (Case::Fixed(kind), _) => TagTest::exactly(kind.0),
            (Case::Typed(element_type), _) => TagTest::exactly(ElementsKind::typed(element_type as u8).0),
        })
    }

    fn test(&self, asm: &mut Assembler, case: Case) -> NodeId {
        let Some(test) = self.tag_test(case) else { return asm.is_in(Class::String, self.object) };
        asm.check_class(Class::Object, self.object);
        let tag = asm.load(fields::TAG, self.object);
        let bits = asm.binary(Operator::Int32And, tag, i32::from(test.mask));
        asm.binary(Operator::Int32Compare(Relation::Equal), bits, i32::from(test.value))
    }

    fn apply(&self, asm: &mut Assembler, case: Case) -> Option<NodeId> {
        match (case, self.access) {
            (Case::String, ElementAccess::Load) => {
                let length = asm.load(fields::STRING_LENGTH, self.object);
                self.within(asm, length, Inherits::AsString, |asm| Some(string_element(asm, self.object, self.index)))
            }
            (Case::Dense { all, any }, ElementAccess::Store(value)) => self.store_dense(asm, all, any, value),
            (Case::Dense { any, .. }, _) => self.read_flat(asm, any),
            (Case::Fixed(_), ElementAccess::Load | ElementAccess::Has) => self.read_flat(asm, HOLEY | ANYTHING),
            (Case::Typed(element_type), _) => self.access_typed(asm, element_type),
            _ => None,
        }
    }

    /// Does `access` with an index below `length`. One that is out of bounds finds nothing, if the site has seen any.
    fn within(
        &self,
        asm: &mut Assembler,
        length: NodeId,
        inherits: Inherits,
        access: impl FnOnce(&mut Assembler) -> Option<NodeId>,
    ) -> Option<NodeId> {
        if !self.flags.intersects(KeyedFlags::OUT_OF_BOUNDS | KeyedFlags::APPEND) {
            asm.binary(Operator::CheckBounds, self.index, length);
            return access(asm);
        }
        let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), self.index, length);
        let outside = asm.branch(is_inside, Likely::Either);
        let value = access(asm)?;
        let inside = std::mem::replace(&mut asm.flow, outside);
        match inherits {
            Inherits::Nothing => {}
            Inherits::AsObject => inherited::require_no_elements(asm, self.object)?,
            Inherits::AsString => inherited::require_no_string_elements(asm)?,
        }
        if inherits != Inherits::Nothing {
            self.rule_out_name(asm, inherits);
        }
        let nothing = asm.constant(if self.access == ElementAccess::Has { Value::FALSE } else { Value::UNDEFINED });
        Some(asm.join([(inside, value), (asm.flow, nothing)]))
    }

    /// A negative key is a name, which the object or a prototype may have.
    fn rule_out_name(&self, asm: &mut Assembler, inherits: Inherits) {
        if !self.flags.contains(KeyedFlags::NEGATIVE) {
            asm.binary(Operator::CheckBounds, self.index, i32::MAX);
            return;
        }
        let mut holder = self.object;
        if inherits == Inherits::AsString {
            let prototype = asm.feedback(asm.current_origin).realm.intrinsic(asm.vm, Intrinsic::StringPrototype);
            holder = asm.constant(prototype);
        }
        let is_negative = asm.binary(Operator::Int32Compare(Relation::Less), self.index, 0);
        asm.if_then(is_negative, Likely::False, |asm| {
            let is_absent = asm.call_helper(Helper::LacksKey, &[holder, self.index]);
            asm.check(is_absent, Reason::OutOfBounds);
        });
    }

    fn read_flat(&self, asm: &mut Assembler, bits: u8) -> Option<NodeId> {
        let is_test = self.access == ElementAccess::Has;
        let types = match if is_test { ANYTHING } else { bits & ANYTHING } {
            0 => Types::INT32,
            DOUBLES => Types::NUMBER,
            _ => Types::VALUE,
        };
        let elements = asm.load(fields::ELEMENTS, self.object);
        let length = asm.load(fields::LENGTH, elements);
        self.within(asm, length, Inherits::AsObject, |asm| {
            let inputs = [elements, self.index, elements];
            if bits & HOLEY == 0 && !is_test {
                return Some(asm.emit(Operator::LoadElement(Element::Tagged(types)), &inputs));
            }
            let value = asm.emit(Operator::LoadElement(Element::Tagged(types | Types::HOLE)), &inputs);
            let is_hole = asm.identical(value, Value::HOLE);
            if !self.flags.contains(KeyedFlags::HOLE) {
                asm.check_not(is_hole, Reason::Hole);
                return Some(if is_test { asm.boolean(true) } else { value });
            }
            inherited::require_no_elements(asm, self.object)?;
            Some(if is_test { asm.not(is_hole) } else { asm.select(Rep::Tagged, is_hole, Value::UNDEFINED, value) })
        })
    }

    fn store_dense(&self, asm: &mut Assembler, all: u8, any: u8, value: NodeId) -> Option<NodeId> {
        let may_add = self.flags.intersects(KeyedFlags::APPEND | KeyedFlags::OUT_OF_BOUNDS);
        if may_add || any & HOLEY != 0 || asm.vm.holds(Protector::NoPrototypeElements) {
            inherited::require_no_elements(asm, self.object)?;
        } else {
            // A store in bounds finds no hole here, so no prototype has a say.
            asm.unary(Operator::CheckTag(dense_test(0, HOLEY)), self.object);
        }
        let (value, widening) = match (all & ANYTHING, any & ANYTHING) {
            (0, 0) => (asm.check_int32(value, MinusZero::Fails), Widening::NeverAmongNumbers),
            (DOUBLES, DOUBLES) => {
                asm.check_class(Class::Number, value);
                (value, Widening::NeverAmongNumbers)
            }
            (0, DOUBLES) if asm.may_guess(asm.current_origin) => {
                asm.check_class(Class::Number, value);
                (value, Widening::ToNumbers)
            }
            (all, any) if all == any => (value, Widening::Never),
            _ => (value, Widening::ToAnything),
        };
        let store = DenseStore { object: self.object, index: self.index, value, widening };
        match may_add {
            true => store.anywhere(asm),
            false => store.in_bounds(asm),
        }
        Some(value)
    }

    fn access_typed(&self, asm: &mut Assembler, element_type: ElementType) -> Option<NodeId> {
        let element = element_of(element_type)?;
        let stored = match self.access {
            ElementAccess::Store(value) => self.convert_for(asm, element_type, value),
            _ => NodeId::NONE,
        };
        let (data, length) = typed_array_storage(asm, self.object);
        self.within(asm, length, Inherits::Nothing, |asm| {
            Some(match self.access {
                ElementAccess::Has => asm.boolean(true),
                ElementAccess::Store(_) => {
                    asm.emit(Operator::StoreElement(element), &[data, self.index, self.object, stored]);
                    asm.undefined()
                }
                ElementAccess::Load => load_typed(asm, element_type, [data, self.index, self.object]),
            })
        })
    }

    fn convert_for(&self, asm: &mut Assembler, element_type: ElementType, value: NodeId) -> NodeId {
        let oddballs = self.flags.contains(KeyedFlags::NON_NUMBER_VALUE);
        match element_type {
            ElementType::Float32 | ElementType::Float64 => asm.check_number(value, oddballs),
            ElementType::BigInt64 | ElementType::BigUint64 => crate::lowering::bigint::checked_low_bits(asm, value),
            ElementType::Uint8Clamped
                if !self.flags.contains(KeyedFlags::NON_INT32_VALUE) || asm.ty(value).is(Types::INT32) =>
            {
                let value = asm.check_int32(value, MinusZero::IsZero);
                let not_negative = asm.binary(Operator::Float64Max, value, 0);
                asm.binary(Operator::Float64Min, not_negative, 255)
            }
            ElementType::Uint8Clamped => {
                let number = asm.check_number(value, oddballs);
                let rounded = asm.unary(Operator::Float64Round(crate::graph::Rounding::TiesToEven), number);
                let not_negative = asm.binary(Operator::Float64Max, rounded, 0);
                let clamped = asm.binary(Operator::Float64Min, not_negative, 255);
                asm.unary(Operator::TruncateToInt32, clamped)
            }
            _ => asm.unary(Operator::CheckTruncateToInt32(oddballs), value),
        }
    }
}

fn element_of(element_type: ElementType) -> Option<Element> {
    Some(match element_type {
        ElementType::Int8 => Element::Int8,
        ElementType::Uint8 | ElementType::Uint8Clamped => Element::Uint8,
        ElementType::Int16 => Element::Int16,
        ElementType::Uint16 => Element::Uint16,
        ElementType::Int32 => Element::Int32,
        ElementType::Uint32 => Element::Uint32,
        ElementType::Float32 => Element::Float32,
        ElementType::Float64 => Element::Float64,
        ElementType::BigInt64 | ElementType::BigUint64 => Element::Int64,
        ElementType::Float16 => return None,
    })
}

/// The value of an element that is no `Float16`. The inputs are those of a `LoadElement`.
pub fn load_typed(asm: &mut Assembler, element_type: ElementType, inputs: [NodeId; 3]) -> NodeId {
    let bits = asm.emit(Operator::LoadElement(element_of(element_type).expect("the machine has the type")), &inputs);
    match element_type {
        ElementType::Uint32 => asm.unary(Operator::Uint32ToFloat64, bits),
        ElementType::BigInt64 => asm.unary(Operator::BoxBigInt(Sign::Signed), bits),
        ElementType::BigUint64 => asm.unary(Operator::BoxBigInt(Sign::Unsigned), bits),
        _ => bits,
    }
}

/// The address and length of a typed array of fixed length. Those of a constant are constant until it is detached.
pub fn typed_array_storage(asm: &mut Assembler, object: NodeId) -> (NodeId, NodeId) {
    if let Some(array) = asm.cell_of::<TypedArray>(object).filter(|array| array.is_direct()) {
        let watchpoint = array.watch_storage(asm.vm);
        if asm.depend_on(watchpoint) {
            return (asm.word(array.data() as u64), asm.int32(array.len() as i32));
        }
    }
    (asm.load(fields::TYPED_DATA, object), asm.load(fields::TYPED_LENGTH, object))
}

/// The string of the code unit at an index in bounds.
pub fn string_element(asm: &mut Assembler, string: NodeId, index: NodeId) -> NodeId {
    let unit = asm.binary(Operator::StringCharCode, string, index);
    crate::lowering::string_of_unit(asm, unit)
}

/// How far an object's tag may have to change to allow for a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widening {
    Never,
    /// Never, and the object has been checked to hold only numbers.
    NeverAmongNumbers,
    /// The value is a number, as all the elements have been checked to be. Such checks stay valid, and can leave a loop.
    ToNumbers,
    ToAnything,
}

/// A store to an object that is known to be dense, and to inherit no elements.
pub struct DenseStore {
    pub object: NodeId,
    pub index: NodeId,
    pub value: NodeId,
    pub widening: Widening,
}

impl DenseStore {
    fn in_bounds(&self, asm: &mut Assembler) {
        let elements = asm.load(fields::ELEMENTS, self.object);
        let length = asm.load(fields::LENGTH, elements);
        asm.binary(Operator::CheckBounds, self.index, length);
        self.write(asm, elements);
    }

    /// Overwrites, appends, or leaves a gap.
    pub fn anywhere(&self, asm: &mut Assembler) {
        let elements = asm.load(fields::ELEMENTS, self.object);
        let length = asm.load(fields::LENGTH, elements);
        let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), self.index, length);
        let outside = asm.branch(is_inside, Likely::Either);
        self.write(asm, elements);
        let inside = std::mem::replace(&mut asm.flow, outside);
        let is_next = asm.binary(Operator::Int32Compare(Relation::Equal), self.index, length);
        let beyond = asm.branch(is_next, Likely::True);
        self.append(asm, elements, &[]);
        let appended = std::mem::replace(&mut asm.flow, beyond);
        let stored = asm.call_helper(Helper::PutDense, &[self.object, self.index, self.value]);
        asm.check(stored, Reason::OutOfBounds);
        // The helper has set this already, but only a store in the graph keeps later checks from running it again.
        let (elements, length) =
            (asm.load(fields::ELEMENTS, self.object), asm.binary(Operator::Int32Add, self.index, 1));
        asm.store(fields::LENGTH, self.object, elements, length);
        asm.merge(&[inside, appended, asm.flow]);
    }

    /// The index is the length of `elements`, which are the object's. A few `others` may follow the value.
    pub fn append(&self, asm: &mut Assembler, elements: NodeId, others: &[NodeId]) -> NodeId {
        let mut last = self.index;
        if !others.is_empty() {
            last = asm.binary(Operator::Int32Add, self.index, others.len() as i32);
            asm.binary(Operator::CheckBounds, last, minijs_object::Object::MAX_DENSE_LENGTH as i32);
        }
        let capacity = asm.load(fields::CAPACITY, elements);
        let has_room = asm.binary(Operator::Uint32Compare(Relation::Less), last, capacity);
        let grow = |asm: &mut Assembler| {
            let has_grown = asm.call_helper(Helper::GrowElements, &[self.object]);
            asm.check(has_grown, Reason::TooLong);
            asm.load(fields::ELEMENTS, self.object)
        };
        let elements = asm.if_else(has_room, Likely::True, |_| elements, grow);
        let length = asm.binary(Operator::Int32Add, last, 1);
        asm.store(fields::LENGTH, self.object, elements, length);
        self.write(asm, elements);
        for (offset, &value) in (1..).zip(others) {
            let index = asm.binary(Operator::Int32Add, self.index, offset);
            Self { index, value, ..*self }.write(asm, elements);
        }
        length
    }

    fn write(&self, asm: &mut Assembler, elements: NodeId) {
        if matches!(self.widening, Widening::ToNumbers | Widening::ToAnything) && !asm.ty(self.value).is(Types::INT32) {
            let (field, bits) = if self.widening == Widening::ToNumbers {
                let is_int32 = asm.is_in(Class::BoxedInt32, self.value);
                (fields::NUMBER_TAG, asm.select(Rep::Int32, is_int32, 0, i32::from(DOUBLES)))
            } else {
                (fields::TAG, crate::lowering::elements_bits(asm, self.value))
            };
            let tag = asm.load(fields::TAG, self.object);
            let tag = asm.binary(Operator::Int32Or, tag, bits);
            asm.store(field, self.object, self.object, tag);
        }
        let is_among_numbers = matches!(self.widening, Widening::NeverAmongNumbers | Widening::ToNumbers);
        let element = Element::Tagged(if is_among_numbers { Types::NUMBER } else { Types::VALUE });
        asm.emit(Operator::StoreElement(element), &[elements, self.index, elements, self.value]);
        asm.write_barrier(self.object, self.value);
    }
}
