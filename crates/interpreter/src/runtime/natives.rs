//! The `%Name(...)` functions that do not concern the optimizer. Tests may pass them anything.

use std::io::Write;

use minijs_object::{ArrayBuffer, Closure, JsResult, Termination, Throw, Value, Vm};

pub(super) fn clear_function_feedback(function: Value) -> Value {
    if let Some(feedback) = function.downcast::<Closure>().and_then(|closure| closure.template.feedback.get()) {
        feedback.clear();
    }
    Value::UNDEFINED
}

/// Whether two values are laid out alike: objects by their shape and elements kind, and others by their type.
pub(super) fn have_same_map(left: Value, right: Value) -> bool {
    match (left.as_object(), right.as_object()) {
        (Some(left), Some(right)) => left.shape() == right.shape() && left.elements_kind() == right.elements_kind(),
        _ => std::mem::discriminant(&left.unpack()) == std::mem::discriminant(&right.unpack()),
    }
}

pub(super) fn detach(vm: &mut Vm, value: Value) -> JsResult<()> {
    let buffer = value.downcast::<ArrayBuffer>().filter(|buffer| buffer.is_detachable());
    buffer.ok_or_else(|| vm.type_error(format!("{} is not an ArrayBuffer", value.describe())))?.detach(vm);
    Ok(())
}

/// Whether an object agrees with its shape: in its kind, and in having an accessor pair in just the accessors' slots.
pub(super) fn is_well_formed(value: Value) -> bool {
    let Some(object) = value.as_object().filter(|object| object.kind() != minijs_object::Kind::Global) else {
        return !value.is_hole();
    };
    let holds_pair = |index| object.slot(index).is::<minijs_object::Accessor>();
    let shape = object.shape();
    shape.kind() == object.kind() && shape.properties().all(|it| holds_pair(it.index) == it.attributes.is_accessor())
}

pub(super) fn debug_print(value: Value) -> Value {
    // A closed output is no reason to stop the program.
    _ = writeln!(std::io::stdout(), "{}", value.describe());
    value
}

pub(super) fn abort(vm: &mut Vm, message: Value) -> Throw {
    _ = writeln!(std::io::stderr(), "abort: {}", message.describe());
    vm.terminate(Termination::Exit(1))
}
