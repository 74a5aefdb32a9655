//! The `Object` constructor.

mod prototype;

use minijs_object::definition::method;
use minijs_object::shortcut::{always, on_plain_argument};
use minijs_object::{
    Args, BuiltinId, Definition, Gc, IntegrityLevel, Intrinsic, JsResult, Kind, Native, Object, PropertyDescriptor,
    PropertyKey, Value, Vm, query_method,
};

pub use self::prototype::TO_STRING;

pub static OBJECT: Definition =
    Definition::class(Intrinsic::Object, Intrinsic::ObjectPrototype, &Native::constructor("Object", 1, construct))
        .inherits_nothing()
        .members(prototype::MEMBERS)
        .statics(&[
            method("Object.assign", 2, assign),
            method("Object.getOwnPropertyDescriptor", 2, get_own_property_descriptor),
            method("Object.getOwnPropertyDescriptors", 1, get_own_property_descriptors),
            method("Object.getOwnPropertyNames", 1, |vm, args| own_keys_of_type(vm, args, false)),
            method("Object.getOwnPropertySymbols", 1, |vm, args| own_keys_of_type(vm, args, true)),
            method("Object.hasOwn", 2, has_own).with_query(has_own_query).known_as(BuiltinId::ObjectHasOwn),
            query_method!("Object.is", 2, always, |vm, args| Ok(args.get(0).same_value(vm, args.get(1)).into()))
                .known_as(BuiltinId::ObjectIs),
            method("Object.preventExtensions", 1, prevent_extensions),
            method("Object.seal", 1, |vm, args| set_integrity_level(vm, args.get(0), IntegrityLevel::Sealed)),
            method("Object.create", 2, create).known_as(BuiltinId::ObjectCreate),
            method("Object.defineProperties", 2, |vm, args| {
                let object = args.get(0).require_object(vm, "Object.defineProperties")?;
                define_properties(vm, object, args.get(1))
            }),
            method("Object.defineProperty", 3, define_property),
            method("Object.freeze", 1, |vm, args| set_integrity_level(vm, args.get(0), IntegrityLevel::Frozen)),
            query_method!("Object.getPrototypeOf", 1, on_plain_argument, |vm, args| Ok(args
                .get(0)
                .to_object(vm)?
                .get_prototype_of(vm)?
                .into())),
            method("Object.setPrototypeOf", 2, set_prototype_of),
            query_method!("Object.isExtensible", 1, on_plain_argument, |vm, args| {
                args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
            }),
            query_method!("Object.isFrozen", 1, on_plain_argument, |vm, args| has_integrity_level(
                vm,
                args.get(0),
                IntegrityLevel::Frozen
            )),
            method("Object.isSealed", 1, |vm, args| has_integrity_level(vm, args.get(0), IntegrityLevel::Sealed)),
            query_method!("Object.keys", 1, on_plain_argument, keys),
            method("Object.entries", 1, entries),
            method("Object.fromEntries", 1, from_entries),
            method("Object.values", 1, values),
            method("Object.groupBy", 2, group_by),
        ]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match args.new_target().filter(|&new_target| new_target != args.callee()) {
        Some(subclass) => vm.new_instance(subclass).map(Value::from),
        None if args.get(0).is_nullish() => Ok(vm.new_object().into()),
        None => args.get(0).to_object(vm).map(Value::from),
    }
}

fn assign(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.get(0).to_object(vm)?;
    for source in args.rest(1).iter().filter(|source| source.is_object() || source.is_string()) {
        let source = source.to_object(vm)?;
        if !target.merge_from_cache(vm, source) && !target.assign_elements_at_once(vm, source)? {
            source.for_each_enumerable_own(vm, |_| true, |vm, key, value| target.set(vm, key, value))?;
        }
    }
    Ok(target.into())
}

/// The descriptor object of an own property, or `undefined`.
pub(super) fn own_descriptor(vm: &mut Vm, object: Gc<Object>, key: PropertyKey) -> JsResult<Value> {
    Ok(object.get_own_property(vm, key)?.map_or(Value::UNDEFINED, |own| PropertyDescriptor::from(own).to_value(vm)))
}

fn get_own_property_descriptor(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    own_descriptor(vm, object, key)
}

fn get_own_property_descriptors(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    let descriptors = vm.new_object();
    for &key in object.own_keys(vm)?.iter() {
        if let Some(descriptor) = own_descriptor(vm, object, key)?.defined() {
            descriptors.create_data_property(vm, key, descriptor)?;
        }
        vm.poll_interrupts()?;
    }
    Ok(descriptors.into())
}

/// An array of the strings and symbols for some keys.
pub(super) fn key_array(vm: &mut Vm, keys: &[PropertyKey]) -> JsResult<Value> {
    if keys.len() <= Vm::PIECE_LENGTH && !keys.iter().any(|key| key.is_index()) {
        let names: smallvec::SmallVec<[Value; 32]> = keys.iter().map(|key| key.to_raw_value()).collect();
        return vm.try_array_from(&names).map(Value::from);
    }
    let array = vm.new_array_with_capacity(keys.len())?;
    for key in keys {
        let key = key.to_value(vm);
        array.push(vm, key)?;
        vm.poll_interrupts()?;
    }
    Ok(array.into())
}

fn own_keys_of_type(vm: &mut Vm, args: Args, symbols: bool) -> JsResult<Value> {
    if let Some(record) = as_record(args.get(0)) {
        return Ok(if symbols { vm.new_array() } else { record.shape().enumerable_names(vm).to_array(vm) }.into());
    }
    let mut keys = args.get(0).to_object(vm)?.own_keys(vm)?;
    keys.edit(&vm.heap).retain(|key| key.is_symbol() == symbols);
    key_array(vm, &keys)
}

fn has_own(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    object.has_own_property(vm, key).map(Value::from)
}

extern "C" fn has_own_query(vm: &mut Vm, _: Value, object: Value, key: Value) -> Value {
    minijs_object::shortcut::has_own_key(vm, object, key)
}

fn prevent_extensions(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match args.get(0).as_object() {
        Some(object) if !object.prevent_extensions(vm)? => Err(cannot_prevent_extensions(vm, object)),
        _ => Ok(args.get(0)),
    }
}

fn cannot_prevent_extensions(vm: &mut Vm, object: Gc<Object>) -> minijs_object::Throw {
    vm.type_error(match object.kind() {
        Kind::Proxy => "'preventExtensions' on proxy: trap returned falsish",
        _ => "Cannot prevent extensions",
    })
}

fn set_integrity_level(vm: &mut Vm, value: Value, level: IntegrityLevel) -> JsResult<Value> {
    match value.as_object() {
        Some(object) if !object.set_integrity_level(vm, level)? => Err(cannot_prevent_extensions(vm, object)),
        _ => Ok(value),
    }
}

fn has_integrity_level(vm: &mut Vm, value: Value, level: IntegrityLevel) -> JsResult<Value> {
    value.as_object().map_or(Ok(true), |object| object.has_integrity_level(vm, level)).map(Value::from)
}

/// An object or `null`, as the prototype that it stands for.
pub(super) fn to_prototype(vm: &mut Vm, value: Value) -> JsResult<Option<Gc<Object>>> {
    if value.is_object() || value.is_null() {
        return Ok(value.as_object());
    }
    Err(vm.type_error(format!("Object prototype may only be an Object or null: {}", value.describe())))
}

fn create(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = to_prototype(vm, args.get(0))?;
    let object = vm.new_object_with_prototype(prototype);
    args.get(1).defined().map_or(Ok(object.into()), |properties| define_properties(vm, object, properties))
}

fn define_properties(vm: &mut Vm, object: Gc<Object>, properties: Value) -> JsResult<Value> {
    let mut descriptors = vm.new_list();
    properties.to_object(vm)?.for_each_enumerable_own(
        vm,
        |_| true,
        |vm, key, value| {
            let descriptor = PropertyDescriptor::from_value(vm, value)?;
            descriptors.push((key, descriptor));
            Ok(())
        },
    )?;
    descriptors.iter().try_for_each(|(key, descriptor)| object.define_or_throw(vm, *key, descriptor))?;
    Ok(object.into())
}

fn define_property(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.get(0).require_object(vm, "Object.defineProperty")?;
    let key = args.get(1).to_property_key(vm)?;
    let descriptor = PropertyDescriptor::from_value(vm, args.get(2))?;
    object.define_or_throw(vm, key, &descriptor).map(|()| object.into())
}

fn set_prototype_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = args.get(0).require_coercible(vm, "Object.setPrototypeOf")?;
    let prototype = to_prototype(vm, args.get(1))?;
    value.as_object().map_or(Ok(()), |object| set_prototype_or_throw(vm, object, prototype)).map(|()| value)
}

fn set_prototype_or_throw(vm: &mut Vm, object: Gc<Object>, prototype: Option<Gc<Object>>) -> JsResult<()> {
    if object.set_prototype_of(vm, prototype)? {
        return Ok(());
    }
    let shown = object.value().describe();
    Err(vm.type_error(if object.kind() == Kind::Proxy {
        "'setPrototypeOf' on proxy: trap returned falsish for property 'undefined'".to_owned()
    } else if object.has_flag(Object::FIXED_PROTOTYPE) {
        "Immutable prototype object 'Object.prototype' cannot have their prototype set".to_owned()
    } else if object.shape().is_extensible() {
        "Cyclic __proto__ value".to_owned()
    } else {
        format!("{shown} is not extensible")
    }))
}

fn keys(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    // Listing a dictionary through its shape would make its next change replace that shape.
    if let Some(names) = (!object.shape().is_dictionary()).then(|| object.cached_enumerable_names(vm)).flatten() {
        return Ok(names.to_array(vm).into());
    }
    let keys = object.enumerable_own_keys(vm)?;
    key_array(vm, &keys)
}

/// EnumerableOwnProperties, with `item` making what is listed for each.
fn list_enumerable(vm: &mut Vm, value: Value, item: impl Fn(&mut Vm, PropertyKey, Value) -> Value) -> JsResult<Value> {
    let object = value.to_object(vm)?;
    let array = vm.new_array_with_capacity(object.shape().count() as usize)?;
    object.for_each_enumerable_own(
        vm,
        |key| !key.is_symbol(),
        |vm, key, value| {
            let item = item(vm, key, value);
            array.push(vm, item)
        },
    )?;
    Ok(array.into())
}

#[inline]
fn as_record(value: Value) -> Option<Gc<Object>> {
    value.as_object().filter(|object| object.is_record())
}

fn values(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(record) = as_record(args.get(0)) else { return list_enumerable(vm, args.get(0), |_, _, value| value) };
    let values: smallvec::SmallVec<[Value; 16]> = (0..record.shape().count()).map(|index| record.slot(index)).collect();
    Ok(vm.array_from(&values).into())
}

fn entries(vm: &mut Vm, args: Args) -> JsResult<Value> {
    list_enumerable(vm, args.get(0), |vm, key, value| {
        let key = key.to_value(vm);
        vm.array_from(&[key, value]).into()
    })
}

fn from_entries(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = vm.new_object();
    args.get(0).iterate(vm, |vm, entry| {
        let Some(entry) = entry.as_object() else {
            return Err(vm.type_error(format!("Iterator value {} is not an entry object", entry.describe())));
        };
        let (key, value) = (entry.get_index(vm, 0)?, entry.get_index(vm, 1)?);
        let key = key.to_property_key(vm)?;
        object.create_data_property(vm, key, value)
    })?;
    Ok(object.into())
}

fn group_by(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let items = args.get(0).require_coercible(vm, "Object.groupBy")?;
    let callback = args.get(1).require_callable(vm)?;
    let groups = vm.new_object_with_prototype(None);
    let mut index = 0u64;
    items.iterate(vm, |vm, item| {
        let key = vm.call(callback.into(), Value::UNDEFINED, &[item, index.into()])?.to_property_key(vm)?;
        index += 1;
        if let Some(group) = groups.get(vm, key)?.as_array() {
            return group.push(vm, item);
        }
        let group = vm.array_from(&[item]);
        groups.create_data_property(vm, key, group.into())
    })?;
    Ok(groups.into())
}
