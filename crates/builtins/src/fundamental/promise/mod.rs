//! `Promise`.

mod combinator;

use minijs_object::definition::{method, species, to_string_tag};
use minijs_object::{Args, Attributes, Definition, Intrinsic, JsResult, Native, Value, Vm};
use minijs_runtime::{Capability, Promise};

use self::combinator::{Combinator, combine};

pub static PROMISE: Definition =
    Definition::class(Intrinsic::Promise, Intrinsic::PromisePrototype, &Native::constructor("Promise", 1, construct))
        .statics(&[
            method("Promise.all", 1, |vm, args| combine(vm, args, Combinator::All)),
            method("Promise.allSettled", 1, |vm, args| combine(vm, args, Combinator::AllSettled)),
            method("Promise.any", 1, |vm, args| combine(vm, args, Combinator::Any)),
            method("Promise.resolve", 1, |vm, args| {
                args.this().require_object(vm, "PromiseResolve")?;
                promise_resolve(vm, args.this(), args.get(0))
            }),
            method("Promise.withResolvers", 0, with_resolvers),
            method("Promise.race", 1, |vm, args| combine(vm, args, Combinator::Race)),
            method("Promise.reject", 1, |vm, args| {
                let capability = Capability::new(vm, args.this())?;
                capability.reject(vm, args.get(0)).map(|_| capability.promise())
            }),
            method("Promise.try", 1, try_call),
            species("Promise[Symbol.species]"),
        ])
        .members(&[
            method("Promise.prototype.then", 2, then),
            method("Promise.prototype.catch", 1, |vm, args| {
                vm.invoke(args.this(), vm.names.then, &[Value::UNDEFINED, args.get(0)])
            }),
            method("Promise.prototype.finally", 1, finally),
            to_string_tag("Promise"),
        ]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target =
        args.new_target().ok_or_else(|| vm.type_error("Promise constructor cannot be invoked without 'new'"))?;
    let executor = args.get(0);
    if !executor.is_callable() {
        return Err(vm.type_error(format!("Promise resolver {} is not a function", executor.describe())));
    }
    let promise = if new_target == args.callee() {
        Promise::new(vm)
    } else {
        let prototype = vm.prototype_from_constructor(new_target, Intrinsic::PromisePrototype)?;
        Promise::with_prototype(vm, prototype)
    };
    promise.run_executor(vm, executor, Value::UNDEFINED).map(|()| promise.into())
}

/// PromiseResolve.
fn promise_resolve(vm: &mut Vm, constructor: Value, value: Value) -> JsResult<Value> {
    if vm.is_intrinsic(constructor, Intrinsic::Promise) {
        return Promise::resolved(vm, value).map(Value::from);
    }
    if value.is::<Promise>() && value.get(vm, vm.names.constructor)? == constructor {
        return Ok(value);
    }
    let capability = Capability::new(vm, constructor)?;
    capability.resolve(vm, value).map(|_| capability.promise())
}

fn with_resolvers(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (capability, [resolve, reject]) = Capability::new(vm, args.this())?.with_functions(vm);
    let result = vm.new_object();
    for (key, value) in
        [(vm.names.promise, capability.promise()), (vm.names.resolve, resolve), (vm.names.reject, reject)]
    {
        result.add(vm, key, value, Attributes::DEFAULT);
    }
    Ok(result.into())
}

fn try_call(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this().require_object(vm, "Promise.try")?;
    let capability = Capability::new(vm, args.this())?;
    let result = vm.call(args.get(0), Value::UNDEFINED, args.rest(1));
    capability.complete(vm, result).map(|()| capability.promise())
}

fn then(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let promise = args.this().downcast::<Promise>().ok_or_else(|| args.incompatible_receiver(vm))?;
    let capability = if promise.is_pristine(vm) {
        Capability::Direct(Promise::new(vm))
    } else {
        let constructor = promise.object.species_constructor(vm, Intrinsic::Promise)?;
        Capability::new(vm, constructor.into())?
    };
    promise.then(vm, args.get(0), args.get(1), Some(capability));
    Ok(capability.promise())
}

fn finally(vm: &mut Vm, args: Args) -> JsResult<Value> {
    static RETURN: Native = Native::function("", 0, |_, args| Ok(args.captured(0)));
    static THROW: Native = Native::function("", 0, |vm, args| Err(vm.throw(args.captured(0))));
    static THEN_FINALLY: Native = Native::function("", 1, |vm, args| run_finally(vm, args, &RETURN));
    static CATCH_FINALLY: Native = Native::function("", 1, |vm, args| run_finally(vm, args, &THROW));

    let promise = args.this().require_object(vm, "Promise.prototype.finally")?;
    let (constructor, on_finally) = (promise.species_constructor(vm, Intrinsic::Promise)?, args.get(0));
    let handlers = [&THEN_FINALLY, &CATCH_FINALLY].map(|native| {
        if on_finally.is_callable() {
            vm.new_native_closure(native, &[on_finally, constructor.into()]).into()
        } else {
            on_finally
        }
    });
    vm.invoke(promise.into(), vm.names.then, &handlers)
}

/// Calls the `finally` callback, waits for its result, and then has `pass_on` repeat how the promise settled.
fn run_finally(vm: &mut Vm, args: Args, pass_on: &'static Native) -> JsResult<Value> {
    let result = vm.call(args.captured(0), Value::UNDEFINED, &[])?;
    let promise = promise_resolve(vm, args.captured(1), result)?;
    let pass_on = vm.new_native_closure(pass_on, &[args.get(0)]);
    vm.invoke(promise, vm.names.then, &[pass_on.into()])
}
