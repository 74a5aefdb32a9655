//! `Reflect`.

use minijs_object::definition::{method, to_string_tag};
use minijs_object::{
    Args, BuiltinId, Definition, Gc, Intrinsic, JsResult, Object, PropertyDescriptor, PropertyKey, Value, Vm,
};

use super::object::{key_array, own_descriptor, to_prototype};

pub static REFLECT: Definition = Definition::object(Intrinsic::Reflect).members(&[
    method("Reflect.defineProperty", 3, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        let descriptor = PropertyDescriptor::from_value(vm, args.get(2))?;
        target.define_own_property(vm, key, &descriptor).map(Value::from)
    }),
    method("Reflect.deleteProperty", 2, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        target.delete(vm, key).map(Value::from)
    }),
    method("Reflect.apply", 3, |vm, args| {
        let function = args.get(0).require_callable(vm)?;
        vm.apply(function.into(), args.get(1), args.get(2))
    })
    .known_as(BuiltinId::ReflectApply),
    method("Reflect.construct", 2, construct).known_as(BuiltinId::ReflectConstruct),
    method("Reflect.get", 2, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        target.get_with_receiver(vm, key, args.optional(2).unwrap_or(target.into()))
    })
    .with_query(get_query)
    .known_as(BuiltinId::ReflectGet),
    method("Reflect.getOwnPropertyDescriptor", 2, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        own_descriptor(vm, target, key)
    }),
    method("Reflect.getPrototypeOf", 1, |vm, args| target(vm, args)?.get_prototype_of(vm).map(Value::from)),
    method("Reflect.has", 2, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        target.has_property(vm, key).map(Value::from)
    })
    .with_query(has_query),
    method("Reflect.isExtensible", 1, |vm, args| target(vm, args)?.is_extensible(vm).map(Value::from)),
    method("Reflect.ownKeys", 1, |vm, args| {
        let keys = target(vm, args)?.own_keys(vm)?;
        key_array(vm, &keys)
    }),
    method("Reflect.preventExtensions", 1, |vm, args| target(vm, args)?.prevent_extensions(vm).map(Value::from)),
    method("Reflect.set", 3, |vm, args| {
        let (target, key) = target_and_key(vm, args)?;
        target.set_with_receiver(vm, key, args.get(2), args.optional(3).unwrap_or(target.into())).map(Value::from)
    }),
    method("Reflect.setPrototypeOf", 2, |vm, args| {
        let (target, prototype) = (target(vm, args)?, to_prototype(vm, args.get(1))?);
        target.set_prototype_of(vm, prototype).map(Value::from)
    }),
    to_string_tag("Reflect"),
]);

#[inline(always)]
fn target(vm: &mut Vm, args: Args) -> JsResult<Gc<Object>> {
    args.get(0).as_object().map_or_else(|| args.get(0).require_object(vm, args.path()), Ok)
}

#[inline(always)]
fn target_and_key(vm: &mut Vm, args: Args) -> JsResult<(Gc<Object>, PropertyKey)> {
    Ok((target(vm, args)?, args.get(1).to_property_key(vm)?))
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let constructor = args.get(0).require_constructor(vm)?;
    let new_target = args.optional(2).map_or(Ok(constructor), |new_target| new_target.require_constructor(vm))?;
    vm.with_argument_list(args.get(1), |vm, arguments| vm.construct_with_target(constructor, arguments, new_target))
        .map(Value::from)
}

extern "C" fn has_query(vm: &mut Vm, _: Value, target: Value, key: Value) -> Value {
    minijs_object::shortcut::has_key(vm, target, key)
}

extern "C" fn get_query(vm: &mut Vm, _: Value, target: Value, key: Value) -> Value {
    minijs_object::shortcut::get_key(vm, target, key)
}
