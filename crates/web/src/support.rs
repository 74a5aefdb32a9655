//! Defining globals, and reading built-in objects whatever scripts have done to their prototypes.

use minijs_object::{
    ArrayBuffer, Attributes, DataView, ErrorKind, Gc, Intrinsic, JsResult, Native, NativeRole, Object,
};
use minijs_object::{PropertyDescriptor, Throw, TypedArray, Value, ValueList, Vm};

/// Defines a property as built-in methods are.
pub(crate) fn define(vm: &mut Vm, target: Gc<Object>, name: &str, value: Value) -> JsResult<()> {
    let key = vm.key(name);
    target.define_or_throw(vm, key, &PropertyDescriptor::data(value, Attributes::HIDDEN))
}

/// Defines methods and getters, each under the last part of its path and with the same captured values.
pub(crate) fn define_natives(
    vm: &mut Vm,
    target: Gc<Object>,
    natives: &'static [Native],
    captured: &[Value],
) -> JsResult<()> {
    for native in natives {
        let (name, function) =
            (native.path.rsplit('.').next().unwrap_or_default(), vm.new_native_closure(native, captured));
        if native.role == NativeRole::Getter {
            let key = vm.key(name);
            target.add_accessor(vm, key, function.into(), Value::UNDEFINED, Attributes::CONFIGURABLE);
        } else {
            define(vm, target, name, function.into())?;
        }
    }
    Ok(())
}

/// `target[name]`, or `undefined` if there is no target.
pub(crate) fn option(vm: &mut Vm, target: Value, name: &str) -> JsResult<Value> {
    let key = vm.key(name);
    if target.is_nullish() { Ok(Value::UNDEFINED) } else { target.get(vm, key) }
}

/// Throws an `Error` under the name that a DOMException would have.
pub(crate) fn dom_error(vm: &mut Vm, name: &str, message: &str) -> Throw {
    let (error, name) = (vm.new_error(ErrorKind::Error, message), vm.string(name));
    error.add(vm, vm.names.name, name.into(), Attributes::HIDDEN);
    vm.throw(error.into())
}

/// The bytes of a buffer or of a view of one.
pub fn bytes_of(vm: &mut Vm, value: Value) -> Option<&mut [u8]> {
    if let Some(array) = value.downcast::<TypedArray>() {
        return Some(array.bytes_mut(vm));
    }
    match value.downcast::<DataView>() {
        Some(view) => Some(&mut view.buffer.bytes_mut(vm)[view.range().unwrap_or_default()]),
        None => Some(value.downcast::<ArrayBuffer>()?.bytes_mut(vm)),
    }
}

/// The name of an object's built-in class, such as `Map`, if it is one of those that the library defines.
pub(crate) fn class_of(object: Gc<Object>) -> &'static str {
    object.payload_class().map_or("", |class| class.name)
}

/// Calls the original method or getter of a built-in object.
pub(crate) fn call_original(
    vm: &mut Vm,
    holder: Intrinsic,
    name: &str,
    this: Gc<Object>,
    arguments: &[Value],
) -> JsResult<Value> {
    let function = vm.new_native(vm.original_member(holder, name));
    vm.call(function.into(), this.into(), arguments)
}

/// The first `limit` entries of a `Map` as keys and values in turn, or elements of a `Set`, and its size.
pub(crate) fn collection_items(vm: &mut Vm, collection: Gc<Object>, limit: usize) -> JsResult<(ValueList, usize)> {
    let class = class_of(collection);
    let (holder, iterator_holder, method) = match class {
        "Map" => (Intrinsic::MapPrototype, Intrinsic::MapIteratorPrototype, "entries"),
        _ => (Intrinsic::SetPrototype, Intrinsic::SetIteratorPrototype, "values"),
    };
    let size = call_original(vm, holder, "size", collection, &[])?.to_length(vm)? as usize;
    let iterator = call_original(vm, holder, method, collection, &[])?;
    let step = vm.original_member(iterator_holder, "next").step.expect("a collection's iterator has a step");
    let mut items = vm.new_list();
    for _ in 0..size.min(limit) {
        vm.poll_interrupts()?;
        match step(vm, iterator)? {
            Some(entry) if class == "Map" => items.extend(
                [0, 1].map(|index| entry.as_object().and_then(|pair| pair.fast_element(index)).unwrap_or_default()),
            ),
            element => items.extend(element),
        }
    }
    Ok((items, size))
}
