//! `structuredClone`.

use minijs_object::{
    Args, ArrayBuffer, Attributes, DataView, ErrorKind, Gc, Intrinsic, JsResult, Kind, Object, PropertyDescriptor,
    Rooted, Throw, TypedArray, Value, ValueList, Vm,
};
use rustc_hash::FxHashMap;

use crate::blob::Blob;
use crate::dom_exception::{Details, dom_error};
use crate::idl::{Dictionary, required};
use crate::messaging::{as_port, is_detached, new_port, transfer_port};
use crate::support::{call_original, class_of, collection_items};

fn refuse(vm: &mut Vm, value: Value) -> Throw {
    dom_error(vm, "DataCloneError", &format!("{} could not be cloned.", value.describe()))
}

pub(crate) fn structured_clone(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = required(vm, args, 0, "value")?;
    let transfers = transfer_option(vm, args.get(1))?;
    clone_and_transfer(vm, value, &transfers).map(|(clone, _)| clone)
}

/// The list in `{ transfer }`.
pub(crate) fn transfer_option(vm: &mut Vm, options: Value) -> JsResult<ValueList> {
    match Dictionary::of(vm, options)?.get(vm, "transfer")? {
        Some(list) => list.iterate_to_list(vm),
        None => Ok(vm.new_list()),
    }
}

/// The clone of `value`, and the new ports that stand for those among the `transfers`.
///
/// A getter in `value` may still change what is to be transferred. So the clone is built around empty stand-ins, which
/// get their contents at the end.
pub(crate) fn clone_and_transfer(vm: &mut Vm, value: Value, transfers: &[Value]) -> JsResult<(Value, ValueList)> {
    let mut cloner = Cloner { clones: vm.root(FxHashMap::default()) };
    for &item in transfers {
        if !is_transferable(item) || cloner.clones.contains_key(&item) {
            return Err(refuse_transfer(vm));
        }
        let stand_in = match item.downcast::<ArrayBuffer>() {
            Some(buffer) => buffer_like(vm, buffer)?.into(),
            None => new_port(vm).to_value(),
        };
        cloner.clones.edit(&vm.heap).insert(item, stand_in);
    }
    let clone = cloner.clone(vm, value)?;
    if !transfers.iter().copied().all(is_transferable) {
        return Err(refuse_transfer(vm));
    }
    let mut ports: ValueList = vm.new_list();
    for &item in transfers {
        let stand_in = cloner.clones[&item];
        if let (Some(old), Some(new)) = (item.downcast::<ArrayBuffer>(), stand_in.downcast::<ArrayBuffer>()) {
            if new.max_length().is_some() {
                new.resize(vm, old.byte_length())?;
            }
            new.copy_from(vm, &old, 0..old.byte_length())?;
            old.detach(vm);
        } else if let (Some(old), Some(new)) = (as_port(item), as_port(stand_in)) {
            transfer_port(old, new);
            ports.push(stand_in);
        }
    }
    Ok((clone, ports))
}

fn is_transferable(item: Value) -> bool {
    match item.downcast::<ArrayBuffer>() {
        Some(buffer) => buffer.is_detachable() && !buffer.is_detached(),
        None => as_port(item).is_some_and(|port| !is_detached(port)),
    }
}

fn refuse_transfer(vm: &mut Vm) -> Throw {
    dom_error(vm, "DataCloneError", "Only distinct ArrayBuffers and ports that are not detached can be transferred.")
}

/// A buffer of zeros that is as long as `model`, and can be resized as that can.
fn buffer_like(vm: &mut Vm, model: Gc<ArrayBuffer>) -> JsResult<Gc<ArrayBuffer>> {
    let prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
    ArrayBuffer::new(vm, prototype, model.byte_length(), model.max_length(), false)
}

struct Cloner {
    /// The clone of each object so far, which keeps shared parts shared and cycles finite.
    clones: Rooted<FxHashMap<Value, Value>>,
}

impl Cloner {
    fn clone(&mut self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        let Some(object) = value.as_object() else {
            return if value.is_symbol() { Err(refuse(vm, value)) } else { Ok(value) };
        };
        if let Some(&clone) = self.clones.get(&value) {
            return Ok(clone);
        }
        vm.check_stack()?;
        let clone = self.shell(vm, object)?;
        self.clones.edit(&vm.heap).insert(value, clone.into());
        match (object.kind(), class_of(object)) {
            (Kind::Ordinary | Kind::Array, _) => object.for_each_enumerable_own(
                vm,
                |key| !key.is_symbol(),
                |vm, key, value| {
                    let value = self.clone(vm, value)?;
                    clone.create_data_property(vm, key, value)
                },
            )?,
            (Kind::Error, _) => self.fill_error(vm, object, clone)?,
            (_, "Map") => self.fill_collection(vm, object, clone, (Intrinsic::MapPrototype, "set", 2))?,
            (_, "Set") => self.fill_collection(vm, object, clone, (Intrinsic::SetPrototype, "add", 1))?,
            _ => {}
        }
        Ok(clone.into())
    }

    /// The clone of `object`, without the parts that could lead back to it.
    fn shell(&mut self, vm: &mut Vm, object: Gc<Object>) -> JsResult<Gc<Object>> {
        let construct = |vm: &mut Vm, class, arguments: &[Value]| {
            let constructor = vm.intrinsic(class);
            vm.construct(constructor, arguments)
        };
        match (object.kind(), class_of(object)) {
            (Kind::Ordinary, _) => Ok(vm.new_object()),
            (Kind::Array, _) => vm.new_array_with_length(object.array_length().into()),
            (Kind::Wrapper | Kind::StringWrapper, _) if !object.value().unwrapped().is_symbol() => {
                object.value().unwrapped().to_object(vm)
            }
            (Kind::Error, _) => {
                if let Some(details) = Details::of(vm, object) {
                    return Ok(details.to_exception(vm));
                }
                let kind = error_kind(&object.get(vm, vm.names.name)?.describe());
                let prototype = vm.intrinsic(kind.prototype());
                Ok(vm.new_error_object(prototype, None))
            }
            (Kind::ArrayBuffer | Kind::TypedArray | Kind::DataView, _) => {
                self.binary(vm, object)?.ok_or_else(|| refuse(vm, object.into()))
            }
            (_, "Date") => construct(vm, Intrinsic::Date, &[object.into()]),
            (_, "RegExp") => construct(vm, Intrinsic::RegExp, &[object.into()]),
            (_, "Map") => construct(vm, Intrinsic::Map, &[]),
            (_, "Set") => construct(vm, Intrinsic::Set, &[]),
            _ => match object.payload::<Blob>() {
                Some(blob) => Ok(blob.copy(vm)),
                None => Err(refuse(vm, object.into())),
            },
        }
    }

    /// Clones a buffer or a view, unless it is detached or out of bounds.
    fn binary(&mut self, vm: &mut Vm, object: Gc<Object>) -> JsResult<Option<Gc<Object>>> {
        if let Some(buffer) = object.downcast::<ArrayBuffer>().filter(|buffer| !buffer.is_detached()) {
            // With one agent, the only way to share the memory is to share the object.
            if buffer.is_shared() {
                return Ok(Some(object));
            }
            let clone = buffer_like(vm, buffer)?;
            clone.copy_from(vm, &buffer, 0..buffer.byte_length())?;
            return Ok(Some(clone.object()));
        }
        if let Some(array) = object.downcast::<TypedArray>().filter(|array| !array.is_out_of_bounds()) {
            let (buffer, prototype) = (array.buffer(vm), vm.intrinsic(array.element_type().prototype()));
            let buffer = self
                .clone(vm, buffer.into())?
                .downcast()
                .filter(|clone: &Gc<ArrayBuffer>| array.window().range_in(clone).is_some());
            return Ok(buffer.map(|buffer| {
                TypedArray::on_buffer(vm, prototype, array.element_type(), buffer, array.window()).object()
            }));
        }
        let Some(view) = object.downcast::<DataView>().filter(|view| view.range().is_some()) else { return Ok(None) };
        let (buffer, prototype) =
            (self.clone(vm, view.buffer.into())?.downcast(), vm.intrinsic(Intrinsic::DataViewPrototype));
        Ok(buffer.and_then(|buffer| Value::from(DataView::new(vm, prototype, buffer, view.window)).as_object()))
    }

    fn fill_error(&mut self, vm: &mut Vm, error: Gc<Object>, clone: Gc<Object>) -> JsResult<()> {
        for key in [vm.names.message, vm.names.cause] {
            if let Some(value) = error.get_own_property(vm, key)?.and_then(|property| property.as_data()) {
                let value =
                    if key == vm.names.message { value.to_js_string(vm)?.into() } else { self.clone(vm, value)? };
                clone.define_or_throw(vm, key, &PropertyDescriptor::data(value, Attributes::HIDDEN))?;
            }
        }
        let stack = error.get(vm, vm.names.stack)?;
        clone.set(vm, vm.names.stack, if stack.is_string() { stack } else { Value::UNDEFINED })
    }

    /// `adder` is the method that adds an entry: its holder, its name and how many values it takes.
    fn fill_collection(
        &mut self,
        vm: &mut Vm,
        source: Gc<Object>,
        clone: Gc<Object>,
        adder: (Intrinsic, &str, usize),
    ) -> JsResult<()> {
        let ((mut items, _), (holder, name, width)) = (collection_items(vm, source, usize::MAX)?, adder);
        for index in 0..items.len() {
            let item = self.clone(vm, items[index])?;
            items.set(index, item);
        }
        items.chunks(width).try_for_each(|entry| call_original(vm, holder, name, clone, entry).map(drop))
    }
}

fn error_kind(name: &str) -> ErrorKind {
    match name {
        "EvalError" => ErrorKind::EvalError,
        "RangeError" => ErrorKind::RangeError,
        "ReferenceError" => ErrorKind::ReferenceError,
        "SyntaxError" => ErrorKind::SyntaxError,
        "TypeError" => ErrorKind::TypeError,
        "URIError" => ErrorKind::UriError,
        _ => ErrorKind::Error,
    }
}
