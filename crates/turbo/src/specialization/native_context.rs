//! Turns named and keyed accesses into shape checks and direct loads and stores, by feedback and by the constants of
//! the native context.

use minijs_bytecode::{Instruction, ValueTest};
use minijs_object::{Hint, KeyedFlags, KeyedSite, NativeFunction, Pristine, PropertyFeedback, PropertyKey};

use super::elements::{self, ElementAccess};
use super::for_in;
use super::instance_of::instance_of;
use super::named::{self, NamedAccess};
use super::queries::native_context_of;
use super::receivers::{has_shape, known_shape};
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::graph::{Class, Likely, NodeId, Operator, Reason, ShapeSet, Types};
use crate::helpers::Helper;
use crate::reducer::{Reducer, Reduction};

pub struct NativeContextSpecialization;

impl Reducer<Editor<'_>> for NativeContextSpecialization {
    fn name(&self) -> &'static str {
        "native context specialization"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let Some(instruction) = editor.generic(node) else { return Reduction::Unchanged };
        let inputs: [NodeId; 3] = editor.padded_inputs(node);
        if editor.is_undecided_arguments(inputs[0]) {
            return Reduction::Unchanged;
        }
        Assembler::rewrite(editor, node, |asm| specialize(asm, node, instruction, inputs))
    }
}

fn specialize(
    asm: &mut Assembler,
    node: NodeId,
    instruction: Instruction,
    [first, second, third]: [NodeId; 3],
) -> Option<NodeId> {
    let feedback = asm.feedback(asm.current_origin);
    let mut named = |site: u32, access| {
        let site = &feedback.properties[site as usize];
        named::access(asm, first, site.key(), access, site.feedback())
    };
    match instruction {
        Instruction::GetNamed { site, .. } => named(site, NamedAccess::Load { receiver: first }),
        Instruction::GetSuper { site, .. } => named(site, NamedAccess::Load { receiver: second }),
        Instruction::SetNamed { site, .. } => named(site, NamedAccess::Store(second)),
        Instruction::DefineNamed { site, .. } => named(site, NamedAccess::Define(second)),
        Instruction::ForInNext { .. } => Some(for_in::next_key(asm, instruction, first)),
        Instruction::GetKeyed { site, .. }
            if asm.enumerator_of(second).is_some() && !feedback.keyed[site as usize].is_unreached() =>
        {
            for_in::load_enumerated(asm, instruction, first, second)
        }
        Instruction::GetKeyed { site, .. } | Instruction::GetPrivate { site, .. } => {
            keyed(asm, first, second, &feedback.keyed[site as usize], NamedAccess::Load { receiver: first })
        }
        Instruction::SetKeyed { site, .. } | Instruction::SetPrivate { site, .. } => {
            keyed(asm, first, second, &feedback.keyed[site as usize], NamedAccess::Store(third))
        }
        Instruction::DefineKeyed { site, .. } | Instruction::DefinePrivate { site, .. } => {
            keyed(asm, first, second, &feedback.keyed[site as usize], NamedAccess::Define(third))
        }
        Instruction::In { site, .. } => keyed(asm, second, first, &feedback.keyed[site as usize], NamedAccess::Has),
        Instruction::InstanceOf { site, .. } => instance_of(asm, first, second, &feedback.call_sites[site as usize]),
        Instruction::GetPrototype { .. } => prototype_of(asm, first),
        Instruction::Test { test, .. } | Instruction::JumpIfTest { test, .. } => match test {
            ValueTest::PristineArray => is_pristine_array(asm, node, first),
            _ => has_native_step(asm, first),
        },
        _ => None,
    }
}

fn keyed(asm: &mut Assembler, object: NodeId, key: NodeId, site: &KeyedSite, access: NamedAccess) -> Option<NodeId> {
    let is_name = |value: &minijs_object::Value| value.is_string() || value.is_symbol();
    let constant =
        asm.value_of(key).filter(is_name).and_then(PropertyKey::from_value_quickly).filter(|key| !key.is_index());
    let seen = site.constant_name();
    if let Some(name) = constant {
        let feedback = match seen.filter(|seen| seen.key() == name) {
            Some(seen) => seen.feedback(),
            None if site.is_unreached() => PropertyFeedback::Unreached,
            None => PropertyFeedback::Megamorphic,
        };
        return named::access(asm, object, name, access, feedback);
    }
    if let Some(seen) = seen.filter(|_| {
        site.flags() == KeyedFlags::NAME && site.elements_kinds().next().is_none() && asm.may_guess(asm.current_origin)
    }) {
        asm.check_identical(key, seen.key().to_raw_value(), Reason::WrongKey);
        return named::access(asm, object, seen.key(), access, seen.feedback());
    }
    let access = match access {
        NamedAccess::Load { .. } => ElementAccess::Load,
        NamedAccess::Store(value) => ElementAccess::Store(value),
        NamedAccess::Has => ElementAccess::Has,
        NamedAccess::Define(_) => return None,
    };
    elements::access(asm, object, key, access, site)
}

/// The prototype of a home object or of a class.
fn prototype_of(asm: &mut Assembler, node: NodeId) -> Option<NodeId> {
    let object = asm.value_of(node)?.as_object()?;
    if object.shape().is_dictionary() {
        let watchpoint = object.watch_prototype_chain(asm.vm)?;
        if !asm.depend_on(watchpoint) {
            return None;
        }
    } else {
        known_shape(asm, node)?;
    }
    Some(asm.constant(object.prototype().map_or(minijs_object::Value::NULL, Into::into)))
}

/// Either test may say no to any value, at the price of the general protocol.
fn is_pristine_array(asm: &mut Assembler, node: NodeId, value: NodeId) -> Option<NodeId> {
    let origin = asm.current_origin;
    let hint = asm.hint(origin);
    if hint.is_empty() && asm.may_omit(origin) && !asm.ty(value).is(Types::ARRAY) {
        return Some(asm.deoptimize(Reason::NeverRan));
    }
    if hint == Hint::WAS_FALSE
        || !asm.ty(value).may_be(Types::ARRAY)
        || !asm.depend_on_pristine(Pristine::ArrayIteration)
    {
        return Some(asm.boolean(false));
    }
    let shape = native_context_of(asm, node).shape(asm.vm, minijs_object::RealmShape::Array);
    let shapes = ShapeSet::new(&[asm.shape_id(shape)]);
    if hint == Hint::WAS_TRUE && asm.may_speculate(origin) {
        asm.unary(Operator::CheckShape(shapes), value);
        return Some(asm.boolean(true));
    }
    let is_array = asm.is_in(Class::Array, value);
    let test = |asm: &mut Assembler| {
        let is_plain = has_shape(asm, value, shapes.ids());
        if !hint.contains(Hint::OBJECT) {
            return is_plain;
        }
        asm.if_else(
            is_plain,
            Likely::Either,
            |asm| asm.boolean(true),
            |asm| asm.call_helper(Helper::IteratesAsArray, &[value]),
        )
    };
    Some(asm.if_else(is_array, Likely::Either, test, |asm| asm.boolean(false)))
}

fn has_native_step(asm: &mut Assembler, next: NodeId) -> Option<NodeId> {
    let answer = match asm.value_of(next) {
        Some(next) => next.downcast::<NativeFunction>().is_some_and(|function| function.native.step.is_some()),
        None if asm.hint(asm.current_origin) == Hint::WAS_FALSE => false,
        None if asm.hint(asm.current_origin) == Hint::WAS_TRUE && asm.may_speculate(asm.current_origin) => {
            crate::lowering::check_native_step(asm, next);
            true
        }
        None => return None,
    };
    Some(asm.boolean(answer))
}
