//! `Function`, `eval` and %ThrowTypeError%.

use minijs_object::definition::{intrinsic, method};
use minijs_object::{
    Args, Attributes, BoundFunction, BuiltinId, Closure, Definition, Gc, IntegrityLevel, Intrinsic, JsResult, JsString,
    Native, Object, Property, Value, Vm,
};
use minijs_runtime::{create_dynamic_function, indirect_eval};
use std::ops::Range;

static PROTOTYPE: Native = Native::function("", 0, |_, _| Ok(Value::UNDEFINED));

pub static FUNCTION: Definition = Definition::class(
    Intrinsic::Function,
    Intrinsic::FunctionPrototype,
    &Native::constructor("Function", 1, |vm, args| create_dynamic_function(vm, args, false, false)),
)
.made_by(|vm, parent| vm.new_native_with_prototype(&PROTOTYPE, parent.expect("it inherits from Object.prototype")))
.members(&[
    method("Function.prototype.apply", 2, apply).known_as(BuiltinId::FunctionApply),
    method("Function.prototype.bind", 1, bind).known_as(BuiltinId::FunctionBind),
    method("Function.prototype.call", 1, call).known_as(BuiltinId::FunctionCall),
    method("Function.prototype.toString", 0, to_string),
    intrinsic("[Symbol.hasInstance]", Intrinsic::FunctionHasInstance).with(Attributes::NONE),
])
.finish(add_restricted_properties);

pub static HAS_INSTANCE: Definition = Definition::function(
    Intrinsic::FunctionHasInstance,
    &Native::function("Function.prototype[Symbol.hasInstance]", 1, |vm, args| {
        args.this().ordinary_has_instance(vm, args.get(0)).map(Value::from)
    })
    .known_as(BuiltinId::FunctionHasInstance),
);

pub static THROW_TYPE_ERROR: Definition = Definition::function(
    Intrinsic::ThrowTypeError,
    &Native::function("", 0, |vm, _| {
        Err(vm.type_error(
            "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the \
             arguments objects for calls to them",
        ))
    }),
)
.finish(|vm| {
    let frozen = vm.intrinsic(Intrinsic::ThrowTypeError).set_integrity_level(vm, IntegrityLevel::Frozen);
    debug_assert_eq!(frozen, Ok(true));
});

pub static EVAL: Definition =
    Definition::function(Intrinsic::Eval, &Native::function("eval", 1, |vm, args| indirect_eval(vm, args.get(0))));

fn add_restricted_properties(vm: &mut Vm) {
    let prototype = vm.intrinsic(Intrinsic::FunctionPrototype);
    let thrower = Property::accessor(vm.throwing_accessor(), Attributes::CONFIGURABLE);
    for key in [vm.names.arguments, vm.names.caller] {
        prototype.add(vm, key, thrower.value, thrower.attributes);
    }
}

fn this_function(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let this = args.this();
    if this.is_callable() {
        return Ok(this);
    }
    let (path, shown, type_name) = (args.path(), this.describe(), this.type_of(vm).to_rust_string());
    Err(vm.type_error(format!("{path} was called on {shown}, which is {type_name} and not a function")))
}

fn call(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let function = this_function(vm, args)?;
    if args.is_empty() { vm.call(function, Value::UNDEFINED, &[]) } else { vm.call_argv(args.with_this()) }
}

fn apply(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let function = this_function(vm, args)?;
    if args.get(1).is_nullish() {
        vm.call(function, args.get(0), &[])
    } else {
        vm.apply(function, args.get(0), args.get(1))
    }
}

fn bind(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.this().as_callable().ok_or_else(|| vm.type_error("Bind must be called on a function"))?;
    if let Some(bound) = BoundFunction::new_lazy(vm, target, args.get(0), args.rest(1)) {
        return Ok(bound.into());
    }
    let bound = BoundFunction::new(vm, target, args.get(0), args.rest(1))?.object.gc();
    let (length, name) = length_and_name(vm, target)?;
    let length = (length - args.rest(1).len() as f64).max(0.0);
    let prefix = vm.names.bound_prefix.name();
    let name = vm.concat(prefix, name)?;
    bound.add(vm, vm.names.length, length.into(), Attributes::CONFIGURABLE);
    bound.add(vm, vm.names.name, name.into(), Attributes::CONFIGURABLE);
    Ok(bound.into())
}

/// The `length` and `name` that a function passes on to one that is bound from it.
fn length_and_name(vm: &mut Vm, target: Gc<Object>) -> JsResult<(f64, Gc<JsString>)> {
    let length =
        if target.has_own_property(vm, vm.names.length)? { target.get(vm, vm.names.length)? } else { Value::NULL };
    let length = if length.is_number() { length.to_integer(vm)? } else { 0.0 };
    Ok((length, target.get(vm, vm.names.name)?.as_string().unwrap_or(vm.empty_string())))
}

fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let function = args.this().as_callable().ok_or_else(|| args.wrong_receiver(vm, "Function"))?;
    if let Some(closure) = function.downcast::<Closure>() {
        let info = closure.template.info();
        let Range { start, end } = info.source_range();
        let text = &info.source().bytes()[start as usize..end as usize];
        if text.is_ascii() {
            return Ok(vm.string_from_latin1(text).into());
        }
    }
    Ok(vm.string_from_utf16(&function.source_text()).into())
}
