//! `instanceof` with a known, ordinary constructor: a walk along the prototype chain.

use minijs_heap::Gc;
use minijs_object::{BuiltinId, CallSite, CallTarget, Intrinsic, NativeFunction, Object, Value};

use super::named::constant_property;
use super::queries::native_context_of;
use crate::assembler::{Arm, Assembler};
use crate::fields;
use crate::graph::{Class, Helper, Likely, NodeId, Operator, Reason, Relation};

/// How many prototypes are looked at in line.
const INLINE_STEPS: usize = 2;

pub fn instance_of(
    asm: &mut Assembler,
    node: NodeId,
    value: NodeId,
    mut constructor: NodeId,
    site: &CallSite,
) -> Option<NodeId> {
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
    let root = native_context_of(asm, node).intrinsic(asm.vm, Intrinsic::ObjectPrototype);
    Some(inherits_from(asm, value, prototype, root))
}

/// `root` is an object whose prototype is always `null`, and at which most chains end.
fn inherits_from(asm: &mut Assembler, value: NodeId, prototype: Gc<Object>, root: Gc<Object>) -> NodeId {
    let [yes, no, prototype, root] =
        [Value::TRUE, Value::FALSE, prototype.into(), root.into()].map(|value| asm.constant(value));
    let is_object = asm.is_in(Class::Object, value);
    let mut arms: Vec<Arm> = vec![(asm.branch(is_object, Likely::Either), no)];
    let mut unusual = Vec::new();
    let mut object = value;
    for _ in 0..INLINE_STEPS {
        object = fields::load_prototype(asm, object);
        for (end, answer) in [(prototype, yes), (root, no)] {
            let is_end = asm.identical(object, end);
            let goes_on = asm.not(is_end);
            arms.push((asm.branch(goes_on, Likely::Either), answer));
        }
        let is_missing = asm.identical(object, Value::HOLE);
        let is_present = asm.not(is_missing);
        unusual.push(asm.branch(is_present, Likely::True));
    }
    unusual.push(asm.flow);
    asm.merge(&unusual);
    let answer = asm.call_helper(Helper::InheritsFrom, &[value, prototype]);
    let met_no_proxy = asm.binary(Operator::Uint32Compare(Relation::LessEqual), answer, 1);
    asm.check(met_no_proxy, Reason::WrongType);
    let found = asm.unary(Operator::ToBoolean, answer);
    arms.push((asm.flow, found));
    asm.join(arms)
}
