//! Makes sure that an object inherits no elements, so that a hole in it reads as `undefined` and can be filled.

use minijs_object::{Intrinsic, Protector, RealmShape, Value};

use super::receivers::{known_shape, predicted_shape};
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{Helper, Likely, NodeId, Operator, Reason, ShapeSet};

/// Relies on that, or checks it, for a node that is known to be an object. It takes the cheapest way that applies.
pub fn require_no_elements(asm: &mut Assembler, object: NodeId) -> Option<()> {
    if asm.depend_on_protector(Protector::NoPrototypeElements) {
        return Some(());
    }
    let origin = asm.current_origin;
    if asm.may_guess(origin) && predicted_shape(asm.editor, object, asm.flow.effect).is_some() {
        let prototype = known_shape(asm, object)?.prototype();
        return prototype.is_none_or(|prototype| asm.depend_on_no_elements(prototype)).then_some(());
    }
    if !asm.may_speculate(origin) {
        return None;
    }
    let realm = asm.feedback(origin).realm;
    let array_prototype = realm.intrinsic(asm.vm, Intrinsic::ArrayPrototype);
    if !asm.depend_on_no_elements(array_prototype) {
        check_chain(asm, object);
    } else if asm.has_never_failed(origin) {
        // This check is the one that can move out of a loop.
        let shape = realm.shape(asm.vm, RealmShape::Array);
        let shapes = ShapeSet::new(&[asm.shape_id(shape)]);
        asm.unary(Operator::CheckShape(shapes), object);
    } else {
        let prototype = fields::load_prototype(asm, object);
        let is_usual = asm.identical(prototype, Value::from(array_prototype));
        let is_unusual = asm.not(is_usual);
        asm.if_then(is_unusual, Likely::Either, |asm| check_chain(asm, object));
    }
    Some(())
}

/// As [`require_no_elements`], for any string.
pub fn require_no_string_elements(asm: &mut Assembler) -> Option<()> {
    let prototype = asm.feedback(asm.current_origin).realm.intrinsic(asm.vm, Intrinsic::StringPrototype);
    asm.depend_on_no_elements(prototype).then_some(())
}

fn check_chain(asm: &mut Assembler, object: NodeId) {
    let inherits_none = asm.call_helper(Helper::InheritsNoElements, &[object]);
    asm.check(inherits_none, Reason::WrongElements);
}
