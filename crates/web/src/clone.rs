//! `structuredClone`.

use crate::support::{call_original, class_of, collection_items, define_natives, dom_error, option};
use minijs_object::{
    Args, ArrayBuffer, Attributes, DataView, ErrorKind, Gc, Intrinsic, JsResult, Kind, Native, Object,
};
use minijs_object::{PropertyDescriptor, Rooted, Throw, TypedArray, Value, Vm};
use rustc_hash::FxHashMap;

static FUNCTIONS: [Native; 1] = [Native::function("structuredClone", 1, structured_clone)];

/// Defines `structuredClone` in the running realm.
pub fn install_structured_clone(vm: &mut Vm) -> JsResult<()> {
    define_natives(vm, vm.global_object(), &FUNCTIONS, &[])
}

fn refuse(vm: &mut Vm, value: Value) -> Throw {
    dom_error(vm, "DataCloneError", &format!("{} could not be cloned.", value.describe()))
}

fn structured_clone(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = args.optional(0).ok_or_else(|| vm.type_error("The \"value\" argument must be specified"))?;
    let transfers = match option(vm, args.get(1), "transfer")?.defined() {
        Some(list) => list.iterate_to_list(vm)?,
        None => vm.new_list(),
    };
    let mut cloner = Cloner { clones: vm.root(FxHashMap::default()) };
    for &item in transfers.iter() {
        let buffer =
            item.downcast::<ArrayBuffer>().filter(|buffer| !buffer.is_shared() && !cloner.clones.contains_key(&item));
        buffer.ok_or_else(|| dom_error(vm, "DataCloneError", "Only distinct ArrayBuffers can be transferred."))?;
        cloner.clone(vm, item)?;
    }
    let clone = cloner.clone(vm, value)?;
    transfers.iter().filter_map(|item| item.downcast::<ArrayBuffer>()).for_each(|buffer| buffer.detach(vm));
    Ok(clone)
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
            _ => Err(refuse(vm, object.into())),
        }
    }

    /// Clones a buffer or a view, unless it is detached or out of bounds.
    fn binary(&mut self, vm: &mut Vm, object: Gc<Object>) -> JsResult<Option<Gc<Object>>> {
        if let Some(buffer) = object.downcast::<ArrayBuffer>().filter(|buffer| !buffer.is_detached()) {
            // With one agent, the only way to share the memory is to share the object.
            if buffer.is_shared() {
                return Ok(Some(object));
            }
            let prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
            let clone = ArrayBuffer::new(vm, prototype, buffer.byte_length(), buffer.max_length(), false)?;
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
