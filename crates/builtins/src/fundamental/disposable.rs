//! `DisposableStack` and `AsyncDisposableStack`.

use std::cell::Cell;

use minijs_object::definition::{alias, getter, method, to_string_tag};
use minijs_object::{
    Args, Boxed, Definition, Field, Gc, Instance, Intrinsic, JsResult, Native, Object, Value, Vm, payload,
};
use minijs_runtime::{Handlers, Promise, await_with};

struct Stack {
    is_async: bool,
    /// An array of [`Resource`]s, or nothing once the stack is disposed of.
    resources: Field<Option<Gc<Object>>>,
}

payload!(Stack, "DisposableStack", { resources });

/// A call to make at disposal. With no method, it only asks for a turn of the job queue.
struct Resource {
    method: Value,
    this: Value,
    argument: Option<Value>,
    /// A `Symbol.dispose` method that stands in for an asynchronous one, and whose result is ignored.
    is_synchronous: bool,
}

payload!(Resource, "DisposableResource", { method, this, argument });

macro_rules! stack_class {
    ($definition:ident, $class:ident, $prototype:ident, $is_async:literal, $dispose:literal = $run:expr, $symbol:literal) => {
        pub static $definition: Definition = Definition::class(
            Intrinsic::$class,
            Intrinsic::$prototype,
            &Native::constructor(stringify!($class), 0, construct::<$is_async>),
        )
        .members(&[
            method(concat!(stringify!($class), ".prototype.use"), 1, use_resource::<$is_async>),
            method(concat!(stringify!($class), ".prototype.", $dispose), 0, $run),
            method(concat!(stringify!($class), ".prototype.adopt"), 2, adopt::<$is_async>),
            method(concat!(stringify!($class), ".prototype.defer"), 1, defer::<$is_async>),
            method(concat!(stringify!($class), ".prototype.move"), 0, move_resources::<$is_async>),
            getter(concat!(stringify!($class), ".prototype.disposed"), |vm, args| {
                Ok(this_stack(vm, args, $is_async)?.resources.get().is_none().into())
            }),
            to_string_tag(stringify!($class)),
            alias($symbol, $dispose),
        ]);
    };
}

stack_class!(
    DISPOSABLE_STACK,
    DisposableStack,
    DisposableStackPrototype,
    false,
    "dispose" = dispose,
    "[Symbol.dispose]"
);
stack_class!(
    ASYNC_DISPOSABLE_STACK,
    AsyncDisposableStack,
    AsyncDisposableStackPrototype,
    true,
    "disposeAsync" = dispose_async,
    "[Symbol.asyncDispose]"
);

fn default_prototype(is_async: bool) -> Intrinsic {
    if is_async { Intrinsic::AsyncDisposableStackPrototype } else { Intrinsic::DisposableStackPrototype }
}

fn construct<const ASYNC: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = args.require_new(vm)?;
    let prototype = vm.prototype_from_constructor(new_target, default_prototype(ASYNC))?;
    let resources = Field::new(Some(vm.new_array()));
    Ok(vm.new_payload(prototype, Stack { is_async: ASYNC, resources }).into())
}

fn this_stack(vm: &mut Vm, args: Args, is_async: bool) -> JsResult<Gc<Instance<Stack>>> {
    args.this()
        .payload::<Stack>()
        .filter(|stack| stack.is_async == is_async)
        .ok_or_else(|| args.incompatible_receiver(vm))
}

/// The resources of a stack that is not yet disposed of.
fn pending_resources(vm: &mut Vm, args: Args, is_async: bool) -> JsResult<Gc<Object>> {
    this_stack(vm, args, is_async)?.resources.get().ok_or_else(|| {
        vm.reference_error(format!("Cannot call {} on an already-disposed DisposableStack", args.path()))
    })
}

fn take_resources(stack: Gc<Instance<Stack>>) -> Option<Gc<Object>> {
    stack.resources.get().inspect(|_| stack.resources.set(stack, None))
}

impl Resource {
    fn add_to(self, vm: &mut Vm, resources: Gc<Object>) -> JsResult<()> {
        let resource = Boxed::new(vm, self);
        resources.push(vm, resource.into())
    }

    fn pop(vm: &mut Vm, resources: Gc<Object>) -> Option<Gc<Boxed<Self>>> {
        resources.pop_dense(vm)?.boxed()
    }

    fn dispose(&self, vm: &mut Vm) -> JsResult<Value> {
        vm.call(self.method, self.this, self.argument.as_slice())
    }
}

fn use_resource<const ASYNC: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (resources, value) = (pending_resources(vm, args, ASYNC)?, args.get(0));
    let mut resource = Resource { method: Value::UNDEFINED, this: value, argument: None, is_synchronous: false };
    if value.is_nullish() {
        return if ASYNC { resource.add_to(vm, resources).map(|()| value) } else { Ok(value) };
    }
    if !value.is_object() {
        return Err(vm.type_error("An object is expected with `using` declarations"));
    }
    let asynchronous = if ASYNC { value.get_method(vm, vm.symbols.async_dispose)? } else { None };
    resource.is_synchronous = asynchronous.is_none();
    let method = if asynchronous.is_some() { asynchronous } else { value.get_method(vm, vm.symbols.dispose)? };
    resource.method = method.ok_or_else(|| vm.type_error("Symbol(Symbol.dispose) is not a function"))?;
    resource.add_to(vm, resources).map(|()| value)
}

fn add_callback(vm: &mut Vm, resources: Gc<Object>, callback: Value, argument: Option<Value>) -> JsResult<Value> {
    let method = callback.require_callable(vm)?.into();
    Resource { method, this: Value::UNDEFINED, argument, is_synchronous: false }.add_to(vm, resources)?;
    Ok(argument.unwrap_or_default())
}

fn adopt<const ASYNC: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let resources = pending_resources(vm, args, ASYNC)?;
    add_callback(vm, resources, args.get(1), Some(args.get(0)))
}

fn defer<const ASYNC: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let resources = pending_resources(vm, args, ASYNC)?;
    add_callback(vm, resources, args.get(0), None)
}

fn move_resources<const ASYNC: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    pending_resources(vm, args, ASYNC)?;
    let resources = Field::new(take_resources(this_stack(vm, args, ASYNC)?));
    let prototype = vm.intrinsic(default_prototype(ASYNC));
    Ok(vm.new_payload(prototype, Stack { is_async: ASYNC, resources }).into())
}

/// `error`, as a SuppressedError if there was an earlier one.
fn add_error(vm: &mut Vm, error: Value, earlier: Option<Value>) -> Option<Value> {
    Some(earlier.map_or(error, |earlier| vm.new_suppressed_error(error, earlier)))
}

fn dispose(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let resources = take_resources(this_stack(vm, args, false)?);
    let mut pending_error = None;
    while let Some(resource) = resources.and_then(|resources| Resource::pop(vm, resources)) {
        let result = resource.dispose(vm);
        if let Err(error) = vm.catch(result)? {
            pending_error = add_error(vm, error, pending_error);
        }
    }
    pending_error.map_or(Ok(Value::UNDEFINED), |error| Err(vm.throw(error)))
}

/// An asynchronous disposal that is under way.
struct Disposal {
    resources: Gc<Object>,
    promise: Gc<Promise>,
    error: Field<Option<Value>>,
    needs_await: Cell<bool>,
    has_awaited: Cell<bool>,
}

payload!(Disposal, "AsyncDisposal", { resources, promise, error });

fn dispose_async(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let promise = Promise::new(vm);
    match this_stack(vm, args, true).map(take_resources) {
        Ok(Some(resources)) => {
            let (needs_await, has_awaited) = Default::default();
            let disposal =
                Boxed::new(vm, Disposal { resources, promise, error: Field::new(None), needs_await, has_awaited });
            continue_disposal(vm, disposal.into(), None)?;
        }
        finished => promise.complete(vm, finished.map(|_| Value::UNDEFINED))?,
    }
    Ok(promise.into())
}

/// Disposes of resources until one has to be awaited. `error` is what the last one was rejected with.
fn continue_disposal(vm: &mut Vm, disposal: Value, mut error: Option<Value>) -> JsResult<()> {
    static CONTINUE: Handlers = Handlers {
        fulfilled: |vm, [disposal, ..]| continue_disposal(vm, disposal, None),
        rejected: |vm, [disposal, .., reason]| continue_disposal(vm, disposal, Some(reason)),
    };
    let state = disposal.boxed::<Disposal>().expect("the job is made with a disposal");
    loop {
        if let Some(error) = error.take() {
            state.error.set(state, add_error(vm, error, state.error.get()));
        }
        let Some(resource) = Resource::pop(vm, state.resources) else { break };
        if resource.method.is_undefined() {
            state.needs_await.set(true);
            continue;
        }
        let mut result = resource.dispose(vm);
        if resource.is_synchronous {
            let wrapper = Promise::new(vm);
            result = wrapper.complete(vm, result.map(|_| Value::UNDEFINED)).map(|()| wrapper.into());
        }
        let awaited = result.and_then(|result| await_with(vm, result, &CONTINUE, [disposal; 3]));
        error = vm.catch(awaited)?.err();
        if error.is_none() {
            state.has_awaited.set(true);
            return Ok(());
        }
    }
    if state.needs_await.get() && !state.has_awaited.replace(true) {
        return await_with(vm, Value::UNDEFINED, &CONTINUE, [disposal; 3]);
    }
    let result = state.error.get().map_or(Ok(Value::UNDEFINED), |error| Err(vm.throw(error)));
    state.promise.complete(vm, result)
}
