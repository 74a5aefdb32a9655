//! `DataView`.

use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{
    Args, ArrayBuffer, BuiltinId, DataView, Definition, ElementType, Intrinsic, JsResult, Native, Value, Vm, Window,
    query_getter,
};

use super::buffer::check_attached;
use super::to_size;

/// The members of the prototype, with a getter and a setter for each element type.
macro_rules! members {
    ($($type:ident)*) => {
        &[
            query_getter!("DataView.prototype.buffer", |vm, args| Ok(this_view(vm, args)?.buffer.into())),
            query_getter!("DataView.prototype.byteLength", |vm, args| Ok(this_range(vm, args)?.len().into())),
            query_getter!("DataView.prototype.byteOffset", |vm, args| Ok(this_range(vm, args)?.start.into())),
            $(
                method(concat!("DataView.prototype.get", stringify!($type)), 1, |vm, args| get(vm, args, ElementType::$type))
                    .known_as(BuiltinId::DataViewGet(ElementType::$type)),
                method(concat!("DataView.prototype.set", stringify!($type)), 2, |vm, args| set(vm, args, ElementType::$type))
                    .known_as(BuiltinId::DataViewSet(ElementType::$type)),
            )*
            to_string_tag("DataView"),
        ]
    };
}

pub static DATA_VIEW: Definition = Definition::class(
    Intrinsic::DataView,
    Intrinsic::DataViewPrototype,
    &Native::constructor("DataView", 1, construct),
)
.members(members!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64));

const OUTSIDE_VIEW: &str = "Offset is outside the bounds of the DataView";
const OUTSIDE_BUFFER: &str = "Start offset is outside the bounds of the buffer";
const INVALID_LENGTH: &str = "Invalid DataView length";

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.require_new(vm)?;
    let Some(buffer) = args.get(0).downcast::<ArrayBuffer>() else {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    };
    let offset = to_size(args.get(1).to_index(vm, OUTSIDE_BUFFER)?);
    let bytes_from_offset = |vm: &mut Vm| {
        check_attached(vm, args, buffer)?;
        buffer.byte_length().checked_sub(offset).ok_or_else(|| vm.range_error(OUTSIDE_BUFFER))
    };
    let available = bytes_from_offset(vm)?;
    let length = args.get(2).defined().map(|length| length.to_index(vm, INVALID_LENGTH).map(to_size)).transpose()?;
    let check_length =
        |vm: &mut Vm, available| if length > Some(available) { Err(vm.range_error(INVALID_LENGTH)) } else { Ok(()) };
    check_length(vm, available)?;
    let prototype = args.prototype_for_new(vm, Intrinsic::DataViewPrototype)?;
    let available = bytes_from_offset(vm)?;
    check_length(vm, available)?;
    let length = length.or(buffer.max_length().is_none().then_some(available));
    Ok(DataView::new(vm, prototype, buffer, Window::new(offset, length)).into())
}

#[inline(always)]
fn this_view(vm: &mut Vm, args: Args) -> JsResult<Gc<DataView>> {
    args.this().downcast().ok_or_else(|| args.incompatible_receiver(vm))
}

/// The bytes of its buffer that the receiver covers.
#[inline(always)]
fn this_range(vm: &mut Vm, args: Args) -> JsResult<Range<usize>> {
    this_view(vm, args)?.range().ok_or_else(|| vm.detached_buffer(args.path()))
}

#[inline(always)]
fn offset_argument(vm: &mut Vm, args: Args) -> JsResult<u64> {
    match args.get(0).as_int32() {
        Some(offset @ 0..) => Ok(offset as u64),
        _ => args.get(0).to_index(vm, OUTSIDE_VIEW),
    }
}

/// Where in the receiver's buffer the element at `offset` starts.
#[inline(always)]
fn locate(vm: &mut Vm, args: Args, offset: u64, element_type: ElementType) -> JsResult<usize> {
    let range = this_range(vm, args)?;
    if offset + element_type.size() as u64 > range.len() as u64 {
        return Err(vm.range_error(OUTSIDE_VIEW));
    }
    Ok(range.start + offset as usize)
}

/// Converts an element between the machine's byte order and the one that was asked for.
#[inline(always)]
fn reorder(bits: u64, element_type: ElementType, little_endian: Value) -> u64 {
    let is_native = little_endian.to_boolean() == cfg!(target_endian = "little");
    if is_native { bits } else { bits.swap_bytes() >> (64 - 8 * element_type.size()) }
}

#[inline(always)]
fn get(vm: &mut Vm, args: Args, element_type: ElementType) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    let offset = offset_argument(vm, args)?;
    let start = locate(vm, args, offset, element_type)?;
    let bits = element_type.read(&view.buffer.bytes(vm)[start..]);
    Ok(element_type.decode(vm, reorder(bits, element_type, args.get(1))))
}

#[inline(always)]
fn set(vm: &mut Vm, args: Args, element_type: ElementType) -> JsResult<Value> {
    let view = this_view(vm, args)?;
    let offset = offset_argument(vm, args)?;
    let bits = element_type.encode(vm, args.get(1))?;
    let start = locate(vm, args, offset, element_type)?;
    element_type.write(&mut view.buffer.bytes_mut(vm)[start..], reorder(bits, element_type, args.get(2)));
    Ok(Value::UNDEFINED)
}
