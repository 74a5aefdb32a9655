//! Making results, and reading built-in objects whatever scripts have done to their prototypes.

use minijs_heap::ExternalBytes;
use minijs_object::{
    ArrayBuffer, Attributes, DataView, Gc, Intrinsic, JsResult, Object, StepFn, TypedArray, Value, ValueList, Vm,
};

/// A plain object with these properties.
pub(crate) fn record(vm: &mut Vm, fields: &[(&str, Value)]) -> Gc<Object> {
    let object = vm.new_object();
    for &(name, value) in fields {
        let key = vm.key(name);
        object.add(vm, key, value, Attributes::DEFAULT);
    }
    object
}

/// Records that an object now has `bytes` outside the heap, and terminates if the heap's limit has no room for them.
pub(crate) fn charge(vm: &mut Vm, memory: &ExternalBytes, bytes: usize) -> JsResult<()> {
    vm.check_external_allocation(bytes.saturating_sub(memory.get()))?;
    memory.set(bytes);
    Ok(())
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
pub fn call_original(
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
pub fn collection_items(vm: &mut Vm, collection: Gc<Object>, limit: usize) -> JsResult<(ValueList, usize)> {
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

/// What an iterator has yet to give.
pub(crate) struct Preview {
    /// The first items, or their keys and values in turn if they are pairs.
    pub items: ValueList,
    pub gives_pairs: bool,
    /// How many items come after those.
    pub left_out: usize,
}

/// Reads at most `limit` items from a copy of an iterator of a `Map`, a `Set` or a `URLSearchParams`.
pub(crate) fn preview_iterator(vm: &mut Vm, iterator: Gc<Object>, limit: usize) -> JsResult<Option<Preview>> {
    let step = match class_of(iterator) {
        "Map Iterator" => vm.original_member(Intrinsic::MapIteratorPrototype, "next").step,
        "Set Iterator" => vm.original_member(Intrinsic::SetIteratorPrototype, "next").step,
        _ => Some(crate::url::step_iterator as StepFn),
    };
    let copy = minijs_builtins::copy_of_iterator(vm, iterator.into());
    let copy = copy.or_else(|| crate::url::copy_of_iterator(vm, iterator.into()));
    let (Some(step), Some((copy, gives_pairs))) = (step, copy) else { return Ok(None) };
    let mut items = vm.new_list();
    let mut count = 0;
    while let Some(item) = step(vm, copy)? {
        vm.poll_interrupts()?;
        count += 1;
        match item.as_object().filter(|_| gives_pairs) {
            _ if count > limit => {}
            Some(pair) => items.extend([0, 1].map(|index| pair.fast_element(index).unwrap_or_default())),
            None => items.push(item),
        }
    }
    Ok(Some(Preview { items, gives_pairs, left_out: count.saturating_sub(limit) }))
}
