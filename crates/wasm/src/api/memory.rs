//! `WebAssembly.Memory`.

use minijs_object::definition::to_string_tag;
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use super::arguments::{Dictionary, address_value, range_error, size_to_js, type_error};
use super::{attribute, operation};
use crate::store::memory::Memory;

pub static MEMORY: Definition = Definition::class(
    Intrinsic::WasmMemory,
    Intrinsic::WasmMemoryPrototype,
    &Native::constructor("WebAssembly.Memory", 1, construct),
)
.members(&[
    operation("WebAssembly.Memory.prototype.grow", 1, grow),
    attribute("WebAssembly.Memory.prototype.buffer", |vm, args| buffer(vm, args, None)),
    operation("WebAssembly.Memory.prototype.toFixedLengthBuffer", 0, |vm, args| buffer(vm, args, Some(false))),
    operation("WebAssembly.Memory.prototype.toResizableBuffer", 0, |vm, args| buffer(vm, args, Some(true))),
    to_string_tag("WebAssembly.Memory"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::WasmMemoryPrototype)?;
    let descriptor = Dictionary::at(vm, args, 0)?;
    let is_64 = descriptor.is_64(vm)?;
    let limits = descriptor.limits(vm, is_64)?;
    if descriptor.get(vm, "shared")?.is_some_and(Value::to_boolean) {
        return Err(type_error(vm, args, "Shared memories are not supported"));
    }
    if limits.maximum.is_some_and(|pages| pages > if is_64 { (1 << 37) - 1 } else { 1 << 16 }) {
        return Err(range_error(vm, args, "The maximum is more than the memory could address"));
    }
    Memory::new(vm, prototype, limits).map(Value::from)
}

fn grow(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let memory = args.this_payload::<Memory>(vm)?;
    let is_64 = memory.limits().is_64;
    let delta = address_value(vm, args, args.get(0), is_64)?;
    let before = memory.grow(vm, delta)?.ok_or_else(|| range_error(vm, args, "The memory cannot grow by that much"))?;
    Ok(size_to_js(vm, before, is_64))
}

fn buffer(vm: &mut Vm, args: Args, is_resizable: Option<bool>) -> JsResult<Value> {
    let memory = args.this_payload(vm)?;
    Memory::buffer(vm, memory, is_resizable).map(Value::from)
}
