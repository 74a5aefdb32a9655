//! Generators, async functions and async generators: their constructors and prototypes.

use minijs_object::definition::{intrinsic, method, next_method, to_string_tag};
use minijs_object::{
    Args, Attributes, BuiltinId, Definition, Gc, Intrinsic, JsResult, Native, Property, ResumeMode, Value, Vm,
};
use minijs_runtime::{
    AsyncFromSyncIterator, Capability, Coroutine, CoroutineKind, GeneratorStep, Handlers, Promise, await_with,
    create_dynamic_function,
};

/// Defines a sibling of `Function`, whose prototype's `constructor` is not writable.
macro_rules! function_class {
    ($definition:ident, $constructor:ident, $prototype:ident, $is_async:literal, $($instances:ident)?) => {
        pub static $definition: Definition = Definition::class(
            Intrinsic::$constructor,
            Intrinsic::$prototype,
            &Native::constructor(stringify!($constructor), 1, |vm, args| {
                create_dynamic_function(vm, args, $is_async, !<[Intrinsic]>::is_empty(&[$(Intrinsic::$instances)?]))
            }),
        )
        .extends(Intrinsic::Function, Intrinsic::FunctionPrototype)
        .members(&[
            $(intrinsic("prototype", Intrinsic::$instances).with(Attributes::CONFIGURABLE),)?
            to_string_tag(stringify!($constructor)),
        ])
        .finish(|vm| fix_constructor(vm, Intrinsic::$constructor, Intrinsic::$prototype));
    };
}

function_class!(GENERATOR_FUNCTION, GeneratorFunction, GeneratorFunctionPrototype, false, GeneratorPrototype);
function_class!(ASYNC_FUNCTION, AsyncFunction, AsyncFunctionPrototype, true,);
function_class!(
    ASYNC_GENERATOR_FUNCTION,
    AsyncGeneratorFunction,
    AsyncGeneratorFunctionPrototype,
    true,
    AsyncGeneratorPrototype
);

fn fix_constructor(vm: &mut Vm, constructor: Intrinsic, prototype: Intrinsic) {
    let constructor = Property::data(vm.intrinsic(constructor).into(), Attributes::CONFIGURABLE);
    vm.intrinsic(prototype).put_named(vm, vm.names.constructor, constructor);
}

pub static GENERATOR: Definition =
    Definition::object(Intrinsic::GeneratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        intrinsic("constructor", Intrinsic::GeneratorFunctionPrototype).with(Attributes::CONFIGURABLE),
        next_method("Generator.prototype.next", |vm, args| resume(vm, args, ResumeMode::Next), step)
            .with_length(1)
            .known_as(BuiltinId::GeneratorNext),
        method("Generator.prototype.return", 1, |vm, args| resume(vm, args, ResumeMode::Return)),
        method("Generator.prototype.throw", 1, |vm, args| resume(vm, args, ResumeMode::Throw)),
        to_string_tag("Generator"),
    ]);

pub static ASYNC_GENERATOR: Definition =
    Definition::object(Intrinsic::AsyncGeneratorPrototype).inherits(Intrinsic::AsyncIteratorPrototype).members(&[
        intrinsic("constructor", Intrinsic::AsyncGeneratorFunctionPrototype).with(Attributes::CONFIGURABLE),
        method("AsyncGenerator.prototype.next", 1, |vm, args| enqueue(vm, args, ResumeMode::Next)),
        method("AsyncGenerator.prototype.return", 1, |vm, args| enqueue(vm, args, ResumeMode::Return)),
        method("AsyncGenerator.prototype.throw", 1, |vm, args| enqueue(vm, args, ResumeMode::Throw)),
        to_string_tag("AsyncGenerator"),
    ]);

pub static ASYNC_ITERATOR: Definition = Definition::object(Intrinsic::AsyncIteratorPrototype).members(&[
    method("AsyncIterator.prototype[Symbol.asyncIterator]", 0, |_, args| Ok(args.this()))
        .known_as(BuiltinId::ReturnThis),
    method("AsyncIterator.prototype[Symbol.asyncDispose]", 0, async_dispose),
]);

pub static ASYNC_FROM_SYNC_ITERATOR: Definition = Definition::object(Intrinsic::AsyncFromSyncIteratorPrototype)
    .inherits(Intrinsic::AsyncIteratorPrototype)
    .members(&[
        method("AsyncFromSyncIterator.prototype.next", 1, |vm, args| adapt(vm, args, ResumeMode::Next)),
        method("AsyncFromSyncIterator.prototype.return", 1, |vm, args| adapt(vm, args, ResumeMode::Return)),
        method("AsyncFromSyncIterator.prototype.throw", 1, |vm, args| adapt(vm, args, ResumeMode::Throw)),
    ]);

#[inline]
fn coroutine(value: Value, kind: CoroutineKind) -> Option<Gc<Coroutine>> {
    value.downcast::<Coroutine>().filter(|coroutine| coroutine.kind() == kind)
}

#[inline(always)]
fn resume(vm: &mut Vm, args: Args, mode: ResumeMode) -> JsResult<Value> {
    let generator = coroutine(args.this(), CoroutineKind::Generator).ok_or_else(|| args.incompatible_receiver(vm))?;
    Ok(match generator.resume_generator(vm, mode, args.get(0))? {
        GeneratorStep::Yield(value) => vm.iterator_result(value, false),
        GeneratorStep::Delegate(result) => result,
        GeneratorStep::Return(value) => vm.iterator_result(value, true),
    })
}

fn step(vm: &mut Vm, receiver: Value) -> JsResult<Option<Value>> {
    let generator = coroutine(receiver, CoroutineKind::Generator)
        .ok_or_else(|| vm.incompatible_receiver("Generator.prototype.next", receiver))?;
    match generator.resume_generator(vm, ResumeMode::Next, Value::UNDEFINED)? {
        GeneratorStep::Yield(value) => Ok(Some(value)),
        GeneratorStep::Delegate(result) if !result.get(vm, vm.names.done)?.to_boolean() => {
            result.get(vm, vm.names.value).map(Some)
        }
        GeneratorStep::Delegate(_) | GeneratorStep::Return(_) => Ok(None),
    }
}

fn enqueue(vm: &mut Vm, args: Args, mode: ResumeMode) -> JsResult<Value> {
    if let Some(generator) = coroutine(args.this(), CoroutineKind::AsyncGenerator) {
        return generator.enqueue_request(vm, mode, args.get(0)).map(Value::from);
    }
    let promise = Promise::new(vm);
    let thrown = args.incompatible_receiver(vm);
    promise.complete(vm, Err(thrown)).map(|()| promise.into())
}

fn adapt(vm: &mut Vm, args: Args, mode: ResumeMode) -> JsResult<Value> {
    args.this_payload::<AsyncFromSyncIterator>(vm)?.step(vm, mode, &args.all()[..args.len().min(1)]).map(Value::from)
}

fn async_dispose(vm: &mut Vm, args: Args) -> JsResult<Value> {
    static SETTLE: Handlers = Handlers {
        fulfilled: |vm, [promise, ..]| Capability::carried(promise).resolve(vm, Value::UNDEFINED).map(drop),
        rejected: |vm, [promise, .., reason]| Capability::carried(promise).reject(vm, reason).map(drop),
    };
    let promise = Promise::new(vm);
    let started = args.this().get_method(vm, vm.names.r#return).and_then(|method| match method {
        Some(method) => {
            let result = vm.call(method, args.this(), &[])?;
            await_with(vm, result, &SETTLE, [promise.into(); 3])
        }
        None => promise.resolve(vm, Value::UNDEFINED),
    });
    vm.catch(started)?.unwrap_or_else(|error| promise.reject(vm, error));
    Ok(promise.into())
}
