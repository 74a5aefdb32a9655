//! The resources of `using` declarations, which a scope keeps as a stack in an array.

use std::cell::Cell;

use minijs_object::{Boxed, Gc, JsResult, Object, Value, Vm, payload};
use minijs_runtime::Promise;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hint {
    Sync,
    Async,
    /// An `await using` of an object that has only `Symbol.dispose`.
    SyncAwaited,
}

struct Resource {
    value: Value,
    /// `None` for an `await using` of `null` or `undefined`, which owes one `await` if nothing else has paid it.
    method: Option<Value>,
    hint: Hint,
    /// What the resources above this one have done. Each hands it on to the next.
    owes_await: Cell<bool>,
    has_awaited: Cell<bool>,
}

payload!(Resource, "DisposableResource", { value, method });

/// AddDisposableResource.
pub(super) fn add(vm: &mut Vm, stack: Gc<Object>, value: Value, is_async: bool) -> JsResult<()> {
    let (method, hint) = match (value.is_nullish(), is_async) {
        (true, false) => return Ok(()),
        (true, true) => (None, Hint::Async),
        (false, _) => dispose_method(vm, value, is_async).map(|(method, hint)| (Some(method), hint))?,
    };
    let resource = Resource { value, method, hint, owes_await: Cell::new(false), has_awaited: Cell::new(false) };
    let resource = Boxed::new(vm, resource).to_value();
    stack.push(vm, resource)
}

/// GetDisposeMethod.
fn dispose_method(vm: &mut Vm, value: Value, is_async: bool) -> JsResult<(Value, Hint)> {
    if !value.is_object() {
        return Err(vm.type_error("An object is expected with `using` declarations"));
    }
    if is_async && let Some(method) = value.get_method(vm, vm.symbols.async_dispose)? {
        return Ok((method, Hint::Async));
    }
    match value.get_method(vm, vm.symbols.dispose)? {
        Some(method) => Ok((method, if is_async { Hint::SyncAwaited } else { Hint::Sync })),
        None => Err(vm.type_error("Symbol(Symbol.dispose) is not a function")),
    }
}

fn top(stack: Gc<Object>) -> Option<Gc<Boxed<Resource>>> {
    stack.fast_element(stack.array_length().checked_sub(1)?)?.boxed()
}

/// DisposeResources, up to its next `await`, whose operand it gives, or its next exception. The hole is the end.
pub(super) fn dispose(vm: &mut Vm, stack: Gc<Object>) -> JsResult<Value> {
    while let Some(resource) = top(stack) {
        let is_await_due = |owes: bool| owes && !resource.has_awaited.get();
        if resource.hint == Hint::Sync && is_await_due(resource.owes_await.replace(false)) {
            return Ok(Value::UNDEFINED);
        }
        stack.set_array_length(vm, stack.array_length() - 1)?;
        let owes_await = resource.owes_await.get() || resource.method.is_none();
        let next = top(stack);
        if let Some(next) = next {
            next.owes_await.set(owes_await);
            next.has_awaited.set(resource.has_awaited.get());
        }
        if let Some(pending) = release(vm, &resource)? {
            if let Some(next) = next {
                next.has_awaited.set(true);
            }
            return Ok(pending);
        }
        if next.is_none() && is_await_due(owes_await) {
            return Ok(Value::UNDEFINED);
        }
    }
    Ok(Value::HOLE)
}

/// Calls a resource's method, and gives what is then to be awaited.
fn release(vm: &mut Vm, resource: &Resource) -> JsResult<Option<Value>> {
    let Some(method) = resource.method else { return Ok(None) };
    let result = vm.call(method, resource.value, &[]);
    match resource.hint {
        Hint::Sync => result.map(|_| None),
        Hint::Async => result.map(Some),
        Hint::SyncAwaited => {
            let promise = Promise::new(vm);
            promise.complete(vm, result.map(|_| Value::UNDEFINED))?;
            Ok(Some(promise.into()))
        }
    }
}
