//! `new` on a known constructor: allocates the receiver in line, and calls the constructor directly.

use minijs_object::{Closure, NativeFunction, Object, Value};

use crate::assembler::Assembler;
use crate::builder::state_with_receiver;
use crate::graph::{Class, NodeId, Operator, Parameter, Reason, Rep, Types};
use crate::lowering;

pub(super) fn construct(
    asm: &mut Assembler,
    callee: NodeId,
    new_target: NodeId,
    arguments: &[NodeId],
) -> Option<NodeId> {
    let constructor = asm.value_of(callee)?.as_constructor()?;
    if let Some(function) =
        constructor.downcast::<NativeFunction>().filter(|_| new_target == callee && asm.options.call_reducer)
        && let Some(object) = super::array::construct(asm, function, arguments)
            .or_else(|| super::shortcut::construct(asm, function, arguments))
    {
        return Some(object);
    }
    if !constructor.has_flag(Object::BASE_CONSTRUCTOR) {
        let no_receiver = asm.hole();
        let result = asm.emit(Operator::CallConstructor, &[&[new_target, callee, no_receiver], arguments].concat());
        return Some(asm.typed(result, Types::OBJECT));
    }
    let new_target = pin_new_target(asm, new_target)?;
    let class = asm.cell_of::<Closure>(new_target)?;
    let shape = class.settled_initial_shape(asm.vm)?;
    let watchpoint = class.watch_prototype_property(asm.vm);
    if !asm.depend_on(watchpoint) {
        return None;
    }
    let receiver = lowering::allocate_object(asm, shape, &[]);
    asm.call_state = state_with_receiver(asm.editor, asm.call_state, receiver);
    let result = asm.emit(Operator::CallConstructor, &[&[new_target, callee, receiver], arguments].concat());
    asm.typed(result, Types::VALUE);
    let is_object = asm.is_in(Class::Object, result);
    Some(asm.select(Rep::Tagged, is_object, result, receiver))
}

/// In `super(...)`, `new.target` is most often the derived class itself.
fn pin_new_target(asm: &mut Assembler, new_target: NodeId) -> Option<NodeId> {
    if asm.operator(new_target) != Operator::Parameter(Parameter::NewTarget) {
        return Some(new_target);
    }
    let closure = asm.request.specialization.closure().filter(|_| asm.has_never_failed(asm.current_origin))?;
    asm.check_identical(new_target, Value::from(closure), Reason::WrongTarget);
    Some(asm.constant(closure))
}
