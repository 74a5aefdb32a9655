//! `instanceof` with a known, ordinary constructor: a test of the prototype chain.

use minijs_heap::Gc;
use minijs_object::{Ancestors, BuiltinId, CallSite, CallTarget, NativeFunction, Object, Value, Vm, layout};

use super::named::constant_property;
use crate::assembler::{Arm, Assembler};
use crate::fields;
use crate::graph::{AliasClass, Class, Element, Helper, Likely, NodeId, Operator, Reason, Relation, Role, Width};

pub fn instance_of(asm: &mut Assembler, value: NodeId, mut constructor: NodeId, site: &CallSite) -> Option<NodeId> {
    let origin = asm.current_origin;
    if !asm.may_guess(origin) {
        return None;
    }
    if asm.value_of(constructor).is_none() {
        if site.count() == 0 && asm.may_omit(origin) {
            return Some(asm.deoptimize(Reason::NeverRan));
        }
        let [CallTarget::Function(seen)] = site.targets()?[..] else { return None };
        asm.check_identical(constructor, Value::from(seen), Reason::WrongTarget);
        constructor = asm.constant(seen);
    }
    let function = asm.value_of(constructor)?;
    if !function.is::<minijs_object::Closure>() && !function.is::<NativeFunction>() {
        return None;
    }
    // This comes first, since it may give the function its standard properties, and so another shape.
    let prototype = constant_property(asm, constructor, asm.vm.names.prototype)?.as_object()?;
    let handler = constant_property(asm, constructor, asm.vm.symbols.has_instance)?.downcast::<NativeFunction>()?;
    if handler.native.id != Some(BuiltinId::FunctionHasInstance) {
        return None;
    }
    Some(inherits_from(asm, value, prototype))
}

/// Tries the object's own prototype, then the filter of its chain, then the next prototype, and only then walks on.
fn inherits_from(asm: &mut Assembler, value: NodeId, wanted: Gc<Object>) -> NodeId {
    let [yes, no, prototype] = [Value::TRUE, Value::FALSE, wanted.into()].map(|value| asm.constant(value));
    let is_other = |asm: &mut Assembler, ancestor| {
        let is_wanted = asm.identical(ancestor, prototype);
        asm.not(is_wanted)
    };
    let is_object = asm.is_in(Class::Object, value);
    let mut arms: Vec<Arm> = vec![(asm.branch(is_object, Likely::Either), no)];
    let parent = fields::load_prototype(asm, value);
    let goes_on = is_other(asm, parent);
    arms.push((asm.branch(goes_on, Likely::Either), yes));
    let goes_on = may_inherit_from(asm, value, wanted);
    arms.push((asm.branch(goes_on, Likely::False), no));

    let is_missing = asm.identical(parent, Value::HOLE);
    let is_present = asm.not(is_missing);
    let unusual = asm.branch(is_present, Likely::True);
    let grandparent = fields::load_prototype(asm, parent);
    let goes_on = is_other(asm, grandparent);
    arms.push((asm.branch(goes_on, Likely::Either), yes));
    asm.merge(&[unusual, asm.flow]);
    let answer = asm.call_helper(Helper::InheritsFrom, &[value, prototype]);
    let met_no_proxy = asm.binary(Operator::Uint32Compare(Relation::LessEqual), answer, 1);
    asm.check(met_no_proxy, Reason::WrongType);
    let found = asm.unary(Operator::ToBoolean, answer);
    arms.push((asm.flow, found));
    asm.join(arms)
}

/// Tests the half of the [`Ancestors`] that has the bit of `prototype`.
fn may_inherit_from(asm: &mut Assembler, object: NodeId, prototype: Gc<Object>) -> NodeId {
    let bit = Ancestors::bit_for(prototype);
    let half = (bit / u32::BITS * size_of::<u32>() as u32) as i32;
    let early = fields::load_from_shape(asm, object, layout::SHAPE_ANCESTORS + half, Element::Int32);
    let address = std::ptr::from_ref::<Vm>(asm.vm) as u64;
    let vm = asm.word(address);
    let late =
        asm.load(fields::raw(Role::Internal, layout::VM_LATE_ANCESTORS + half, Width::Uint32, AliasClass::OTHER), vm);
    let all = asm.binary(Operator::Int32Or, early, late);
    let found = asm.binary(Operator::Int32And, all, 1i32 << (bit % u32::BITS));
    asm.unary(Operator::ToBoolean, found)
}
