//! The `stack` property, whose text is made when it is first read, and the hooks that V8 offers around it.

use minijs_object::{
    Args, Boxed, CapturedStack, Definition, Gc, Intrinsic, JsResult, Native, Object, StringBuilder, Value, Vm,
};
use minijs_runtime::CapturedFrame;

use super::call_site;

pub static GETTER: Definition = Definition::function(Intrinsic::ErrorStackGetter, &Native::function("", 0, get));
pub static SETTER: Definition = Definition::function(Intrinsic::ErrorStackSetter, &Native::function("", 1, set));

/// `Error.captureStackTrace`.
pub(super) fn capture(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.get(0);
    let object = target.as_object().ok_or_else(|| vm.type_error(format!("Invalid argument {}", target.describe())))?;
    vm.capture_stack_trace(object, args.get(1).as_callable().unwrap_or(args.callee())).map(|()| Value::UNDEFINED)
}

/// The nearest object on the receiver's chain that has a stack, with that stack.
fn find(vm: &mut Vm, receiver: Value) -> Option<(Gc<Object>, Gc<Boxed<CapturedStack>>)> {
    receiver.as_object()?.prototype_chain().find_map(|holder| Some((holder, holder.captured_stack(vm)?)))
}

fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some((holder, stack)) = find(vm, args.this()) else { return Ok(Value::UNDEFINED) };
    if let Some(formatted) = stack.formatted.get().present() {
        return Ok(formatted);
    }
    let formatted = format(vm, holder, &stack)?;
    stack.formatted.set(stack, formatted);
    Ok(formatted)
}

/// An object that only inherits a stack gets a property of its own, as it would if `stack` were a data property.
fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(receiver) = args.this().as_object() {
        match receiver.captured_stack(vm) {
            Some(stack) => stack.formatted.set(stack, args.get(0)),
            None => receiver.try_create_data_property(vm, vm.names.stack, args.get(0)).map(drop)?,
        }
    }
    Ok(Value::UNDEFINED)
}

fn format(vm: &mut Vm, error: Gc<Object>, stack: &CapturedStack) -> JsResult<Value> {
    let constructor = vm.intrinsic(Intrinsic::Error);
    let key = vm.key("prepareStackTrace");
    let prepare = constructor.get(vm, key)?;
    if prepare.is_callable() && !vm.builtins.is_formatting_stack {
        let sites = vm.new_array();
        for frame in CapturedFrame::all_of(stack) {
            let site = call_site::new(vm, frame);
            sites.push(vm, site)?;
        }
        vm.builtins.is_formatting_stack = true;
        let result = vm.call(prepare, constructor.into(), &[error.into(), sites.into()]);
        vm.builtins.is_formatting_stack = false;
        return result;
    }
    let mut text = StringBuilder::new();
    let summary = super::summary(vm, error)?;
    text.append_string(vm, summary)?;
    for frame in CapturedFrame::all_of(stack) {
        text.push_str("\n    at ");
        text.push_str(&frame.mapped_line(vm)?);
    }
    text.finish(vm).map(Value::from)
}
