//! `forEach`, `map`, `filter`, `reduce` and their kin, with the callback inlined.
//!
//! On a plain array each becomes a call of a twin that is written in JavaScript (`twins.js`) and is inlined as any
//! function is. So a deoptimization in the middle of one needs no special frame: the interpreter goes on in the twin.
//! A twin is compiled when the optimizer first wants it, and stack traces show the builtin in its place.

use minijs_bytecode::Instruction;
use minijs_heap::{Field, Gc};
use minijs_object::{
    Action, BuiltinId, Closure, ElementsKind, Feedback, Handler, Kind, Native, NativeFunction, Origin, Pristine, Realm,
    RealmShape, Shape, Template, Value, VisitMethod, Vm, payload,
};
use minijs_parser::{ProgramKind, Source, SourceOrigin};

use super::{Call, targets};
use crate::assembler::Assembler;
use crate::graph::{Element, Helper, MinusZero, NodeId, Operator, Reason, ShapeSet, Types};
use crate::options::Speculation;
use crate::specialization::{DenseStore, Widening, dense_test, predicted_shape};
use crate::{fields, lowering};

/// The twins, in the order of [`VisitMethod`].
const SOURCE: &str = include_str!("twins.js");

/// How many turns a twin's loop is taken to make, for the inlining heuristic.
const EXPECTED_LENGTH: u32 = 8;

/// `(array, index, value)`: CreateDataProperty, for which JavaScript has no syntax. Only twins ever see it.
static DEFINE_ELEMENT: Native = Native::function("defineElement", 3, |vm, args| {
    let (array, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    array.create_data_property(vm, key, args.get(2)).map(|()| Value::UNDEFINED)
})
.known_as(BuiltinId::DefineElement);

/// One realm's twins.
#[derive(Default)]
struct Twins {
    closures: [Field<Option<Gc<Closure>>>; VisitMethod::COUNT],
}

payload!(Twins, "Twins", { closures });

pub(super) fn reduce(
    asm: &mut Assembler,
    builtin: Gc<NativeFunction>,
    visit: VisitMethod,
    call: Call,
) -> Option<NodeId> {
    let realm = builtin.realm;
    let (&(mut callback), others) = call.arguments.split_first()?;
    let applies = asm.options.inlining
        && asm.options.speculation == Speculation::Full
        && asm.may_guess(asm.current_origin)
        && asm.feedback(asm.current_origin).realm == realm;
    if !applies {
        return None;
    }
    let shape = expected_shape(asm, realm, call.receiver);
    let shapes = ShapeSet::new(&[asm.shape_id(shape)]);
    asm.unary(Operator::CheckShape(shapes), call.receiver);
    asm.unary(Operator::CheckTag(dense_test(0, 0)), call.receiver);
    targets::require_callable(asm, callback)?;
    if let Some(&this) = others.first().filter(|_| !matches!(visit, VisitMethod::Reduce | VisitMethod::ReduceRight)) {
        callback = lowering::allocate_bound_function(asm, callback, false, this, &[]);
    }
    let extras = extra_arguments(asm, visit, builtin, call.receiver, others)?;
    let twin = twin(asm.vm, builtin, visit as usize)?;
    let twin = asm.constant(twin);
    Some(asm.emit(Operator::Call, &[&[twin, call.receiver, callback], &extras[..]].concat()))
}

/// That of plain arrays, unless the receiver is seen to be one with a few properties, as a match is.
fn expected_shape(asm: &mut Assembler, realm: Gc<Realm>, array: NodeId) -> Gc<Shape> {
    let plain = realm.shape(asm.vm, RealmShape::Array);
    let constructor = asm.vm.names.constructor;
    let is_alike = |shape: &Gc<Shape>| {
        shape.kind() == Kind::Array
            && !shape.is_dictionary()
            && shape.prototype() == plain.prototype()
            && shape.lookup(constructor).is_none()
    };
    predicted_shape(asm.editor, array, asm.flow.effect).filter(is_alike).unwrap_or(plain)
}

/// What a twin is given after the callback.
fn extra_arguments(
    asm: &mut Assembler,
    visit: VisitMethod,
    builtin: Gc<NativeFunction>,
    array: NodeId,
    others: &[NodeId],
) -> Option<Vec<NodeId>> {
    let elements = asm.load(fields::ELEMENTS, array);
    let length = asm.load(fields::LENGTH, elements);
    Some(match (visit, others.first()) {
        (VisitMethod::Reduce | VisitMethod::ReduceRight, Some(&initial)) => vec![initial, asm.int32(0)],
        (VisitMethod::Reduce | VisitMethod::ReduceRight, None) => {
            let index =
                if visit == VisitMethod::Reduce { asm.int32(0) } else { asm.binary(Operator::Int32Sub, length, 1) };
            asm.binary(Operator::CheckBounds, index, length);
            let first = asm
                .emit(Operator::LoadElement(Element::Tagged(Types::VALUE | Types::HOLE)), &[elements, index, elements]);
            let is_hole = asm.identical(first, Value::HOLE);
            asm.check_not(is_hole, Reason::Hole);
            vec![first, asm.int32(1)]
        }
        (VisitMethod::Map | VisitMethod::Filter, _) => {
            if !asm.depend_on_pristine(Pristine::ArraySpecies) {
                return None;
            }
            let result = lowering::allocate_array(asm, ElementsKind::INT32, &[]);
            if visit == VisitMethod::Map {
                asm.call_helper(Helper::ReserveElements, &[result, length]);
            }
            let define = asm.vm.in_realm(builtin.realm, |vm| vm.new_native(&DEFINE_ELEMENT));
            vec![result, asm.constant(define)]
        }
        _ => Vec::new(),
    })
}

/// A call of [`DEFINE_ELEMENT`].
pub(super) fn define_element(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let &[object, index, value] = call.arguments else { return None };
    if !asm.may_guess(asm.current_origin) {
        return None;
    }
    let index = asm.check_int32(index, MinusZero::IsZero);
    asm.unary(Operator::CheckTag(dense_test(0, 0)), object);
    DenseStore { object, index, value, widening: Widening::ToAnything }.anywhere(asm);
    Some(asm.undefined())
}

fn twin(vm: &mut Vm, builtin: Gc<NativeFunction>, index: usize) -> Option<Gc<Closure>> {
    let twins = builtin.realm.extension::<Twins>(vm);
    if twins.closures[index].get().is_none() {
        let closure = vm.in_realm(builtin.realm, |vm| compile_twin(vm, builtin, index));
        twins.closures[index].set(twins, closure);
    }
    twins.closures[index].get()
}

fn compile_twin(vm: &mut Vm, builtin: Gc<NativeFunction>, index: usize) -> Option<Gc<Closure>> {
    let source = Source::new("<builtin>", SOURCE).into();
    let top_level =
        minijs_bytecode::compile(&source, ProgramKind::Script, SourceOrigin::Host, Default::default()).ok()?;
    let script = Template::new(vm, top_level, builtin.realm, Origin::Builtin(builtin.object.gc()));
    script.ensure_feedback(vm).ok()?;
    let template = script.child(vm, index);
    debug_assert_eq!(template.info().name().to_string(), builtin.native.name());
    let feedback = template.ensure_feedback(vm).ok()?;
    seed_feedback(vm, feedback);
    Some(Closure::new(vm, template, builtin.realm.context()))
}

/// A twin has never run, so this says what it would have seen: plain arrays of any dense kind, and many callbacks.
fn seed_feedback(vm: &mut Vm, feedback: Gc<Feedback>) {
    let shape = feedback.realm.shape(vm, RealmShape::Array);
    let mut header = Kind::Array.header();
    *header.tag.get_mut() = ElementsKind::HOLEY_ANY.0;
    feedback.keyed.iter().for_each(|site| site.record_receiver(&header));
    feedback.call_sites.iter().for_each(|site| site.assume_megamorphic(EXPECTED_LENGTH));
    for instruction in &feedback.bytecode().instructions {
        if let Instruction::GetNamed { site, .. } = *instruction {
            feedback.properties[site as usize].insert(feedback, Handler::new(shape.id(), Action::ArrayLength));
        }
    }
}
