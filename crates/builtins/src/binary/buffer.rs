//! `ArrayBuffer` and `SharedArrayBuffer`, which share their code: `SHARED` says which is meant.

use minijs_heap::Gc;
use minijs_object::definition::{getter, method, species, to_string_tag};
use minijs_object::shortcut::always;
use minijs_object::{
    Args, ArrayBuffer, DataView, Definition, Intrinsic, JsResult, Native, TypedArray, Value, Vm, query_getter,
    query_method,
};

use super::to_size;
use crate::array::range_arguments;

pub static ARRAY_BUFFER: Definition = Definition::class(
    Intrinsic::ArrayBuffer,
    Intrinsic::ArrayBufferPrototype,
    &Native::constructor("ArrayBuffer", 1, construct::<false>),
)
.statics(&[
    query_method!("ArrayBuffer.isView", 1, always, |_, args| {
        Ok((args.get(0).is::<TypedArray>() || args.get(0).is::<DataView>()).into())
    }),
    species("ArrayBuffer[Symbol.species]"),
])
.members(&[
    query_getter!("ArrayBuffer.prototype.byteLength", byte_length::<false>),
    method("ArrayBuffer.prototype.slice", 2, slice::<false>),
    getter("ArrayBuffer.prototype.maxByteLength", max_byte_length::<false>),
    getter("ArrayBuffer.prototype.resizable", is_resizable::<false>),
    method("ArrayBuffer.prototype.resize", 1, resize::<false>),
    method("ArrayBuffer.prototype.transfer", 0, |vm, args| transfer(vm, args, true)),
    method("ArrayBuffer.prototype.transferToFixedLength", 0, |vm, args| transfer(vm, args, false)),
    getter("ArrayBuffer.prototype.detached", |vm, args| Ok(this_buffer::<false>(vm, args)?.is_detached().into())),
    to_string_tag("ArrayBuffer"),
]);

pub static SHARED_ARRAY_BUFFER: Definition = Definition::class(
    Intrinsic::SharedArrayBuffer,
    Intrinsic::SharedArrayBufferPrototype,
    &Native::constructor("SharedArrayBuffer", 1, construct::<true>),
)
.statics(&[species("SharedArrayBuffer[Symbol.species]")])
.members(&[
    getter("SharedArrayBuffer.prototype.byteLength", byte_length::<true>),
    method("SharedArrayBuffer.prototype.slice", 2, slice::<true>),
    getter("SharedArrayBuffer.prototype.maxByteLength", max_byte_length::<true>),
    getter("SharedArrayBuffer.prototype.growable", is_resizable::<true>),
    method("SharedArrayBuffer.prototype.grow", 1, resize::<true>),
    to_string_tag("SharedArrayBuffer"),
]);

const INVALID_LENGTH: &str = "Invalid array buffer length";
const INVALID_MAX_LENGTH: &str = "Invalid array buffer max length";

fn as_buffer<const SHARED: bool>(value: Value) -> Option<Gc<ArrayBuffer>> {
    value.downcast::<ArrayBuffer>().filter(|buffer| buffer.is_shared() == SHARED)
}

fn this_buffer<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Gc<ArrayBuffer>> {
    as_buffer::<SHARED>(args.this()).ok_or_else(|| args.incompatible_receiver(vm))
}

pub fn check_attached(vm: &mut Vm, args: Args, buffer: Gc<ArrayBuffer>) -> JsResult<()> {
    if buffer.is_detached() { Err(vm.detached_buffer(args.path())) } else { Ok(()) }
}

fn construct<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.require_new(vm)?;
    let length = args.get(0).to_index(vm, INVALID_LENGTH)?;
    let mut max_length = None;
    if let Some(options) = args.get(1).as_object() {
        let key = vm.key("maxByteLength");
        max_length = options.get(vm, key)?.defined().map(|max| max.to_index(vm, INVALID_MAX_LENGTH)).transpose()?;
    }
    if max_length.is_some_and(|max| max < length) {
        return Err(vm.range_error(INVALID_MAX_LENGTH));
    }
    let default = if SHARED { Intrinsic::SharedArrayBufferPrototype } else { Intrinsic::ArrayBufferPrototype };
    let prototype = args.prototype_for_new(vm, default)?;
    ArrayBuffer::new(vm, prototype, to_size(length), max_length.map(to_size), SHARED).map(Value::from)
}

#[inline]
fn byte_length<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(this_buffer::<SHARED>(vm, args)?.byte_length().into())
}

fn max_byte_length<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(vm, args)?;
    Ok(buffer.max_length().filter(|_| !buffer.is_detached()).unwrap_or(buffer.byte_length()).into())
}

fn is_resizable<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(this_buffer::<SHARED>(vm, args)?.max_length().is_some().into())
}

fn resize<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(vm, args)?;
    let max_length = buffer.max_length().ok_or_else(|| args.incompatible_receiver(vm))?;
    let length = to_size(args.get(0).to_index(vm, INVALID_LENGTH)?);
    check_attached(vm, args, buffer)?;
    if length > max_length || (SHARED && length < buffer.byte_length()) {
        return Err(vm.range_error(format!("{}: Invalid length parameter", args.path())));
    }
    buffer.resize(vm, length).map(|()| Value::UNDEFINED)
}

fn transfer(vm: &mut Vm, args: Args, stays_resizable: bool) -> JsResult<Value> {
    let buffer = this_buffer::<false>(vm, args)?;
    let length = args.get(0).defined().map(|length| length.to_index(vm, INVALID_LENGTH)).transpose()?;
    check_attached(vm, args, buffer)?;
    let length = length.map_or(buffer.byte_length(), to_size);
    buffer.transfer(vm, length, buffer.max_length().filter(|_| stays_resizable)).map(Value::from)
}

fn slice<const SHARED: bool>(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let buffer = this_buffer::<SHARED>(vm, args)?;
    check_attached(vm, args, buffer)?;
    let range = range_arguments(vm, args.get(0), args.get(1), buffer.byte_length() as u64)?;
    let (start, end) = (range.start as usize, range.end as usize);
    let default = if SHARED { Intrinsic::SharedArrayBuffer } else { Intrinsic::ArrayBuffer };
    let species = buffer.object().species_constructor(vm, default)?;
    let made = vm.construct(species, &[(end - start).into()])?.value();
    let target = as_buffer::<SHARED>(made).ok_or_else(|| vm.incompatible_receiver(args.path(), made))?;
    check_attached(vm, args, target)?;
    if target == buffer {
        return Err(vm.type_error("ArrayBuffer subclass returned this from species constructor"));
    }
    if target.byte_length() < end - start {
        return Err(vm.type_error("ArrayBuffer subclass returned too short a buffer from species constructor"));
    }
    check_attached(vm, args, buffer)?;
    target.copy_from(vm, &buffer, start.min(buffer.byte_length())..end.min(buffer.byte_length()))?;
    Ok(made)
}
