//! The Rust that compiled code calls.
//!
//! Those that take the engine are `Preserving` calls, unless they say otherwise. None throws a trap that its caller can
//! name: it gives [`FAILED`], and the code takes an exit.

use minijs_heap::{Gc, Header};
use minijs_object::{BigInt, Intrinsic, JsResult, Value, ValueArray, Vm};

use super::walkable;
use crate::code::Engine;
use crate::layout::{DataSegment, Record};
use crate::store::aggregate::Array;
use crate::store::exception::{self, Exception, TagObject};
use crate::store::function::Function;
use crate::store::instance::Instance;
use crate::store::memory::{Memory, MemoryObject};
use crate::store::table::TableObject;
use crate::store::values::{Bits, all_from_js};
use crate::store::within;
use crate::types::DefinedType;

pub const FAILED: u64 = 0;
pub const DONE: u64 = 1;

fn status(outcome: Option<()>) -> u64 {
    outcome.map_or(FAILED, |()| DONE)
}

/// The body of a `Preserving` call that may throw, terminate or take a sample.
fn serve<T>(vm: &mut Vm, work: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<T> {
    // SAFETY: the stub has just stored the caller's frame.
    unsafe { walkable(vm, vm.foreign_frame, work) }
}

pub extern "C" fn poll(vm: &mut Vm) -> u64 {
    status(serve(vm, Vm::poll_interrupts).ok())
}

/// Baseline code has used up its budget, on entry or at the loop with this offset. Instead of [`DONE`], this may give the
/// record through which to carry on in that loop.
pub extern "C" fn on_hot(vm: &mut Vm, instance: Instance, function: u32, loop_offset: u32) -> u64 {
    let work = |vm: &mut Vm| {
        vm.poll_interrupts()?;
        Ok(Engine::of(vm).on_hot(instance, function, (loop_offset != 0).then_some(loop_offset)))
    };
    serve(vm, work).map_or(FAILED, |record: Option<*const Record>| record.map_or(DONE, |record| record as u64))
}

pub extern "C" fn allocate(vm: &mut Vm, size: usize) -> *mut u8 {
    vm.allocate_slowly(size).as_ptr()
}

pub extern "C" fn remember(_: &mut Vm, owner: Gc<Header>) {
    owner.remember();
}

pub extern "C" fn function_object(vm: &mut Vm, instance: Instance, index: u32) -> Value {
    Function::object(vm, instance, index)
}

pub extern "C" fn is_subtype(_: &mut Vm, ty: &'static DefinedType, wanted: &'static DefinedType) -> u64 {
    ty.is_subtype_of(wanted).into()
}

/// The earlier size, or -1. If the engine has to stop, that is left to its next poll.
fn growth(vm: &mut Vm, grow: impl FnOnce(&mut Vm) -> JsResult<Option<u64>>) -> u64 {
    let result = serve(vm, grow);
    vm.postpone_termination(result).flatten().unwrap_or(u64::MAX)
}

pub extern "C" fn grow_memory(vm: &mut Vm, memory: MemoryObject, delta: u64) -> u64 {
    growth(vm, |vm| memory.grow(vm, delta))
}

pub extern "C" fn grow_table(vm: &mut Vm, table: TableObject, delta: u64, value: Value) -> u64 {
    growth(vm, |vm| table.grow(vm, delta, value))
}

/// The address of `count` bytes, if they lie within `bytes`.
fn part(bytes: *mut [u8], start: u64, count: u64) -> Option<*mut u8> {
    within(start, count, bytes.len()).map(|range| bytes.cast::<u8>().wrapping_add(range.start))
}

impl DataSegment {
    fn part(&self, start: u64, count: u64) -> Option<*const u8> {
        within(start, count, self.length).map(|range| self.start.wrapping_add(range.start))
    }
}

/// # Safety
/// The bases are those of live memories.
pub unsafe extern "C" fn copy_memory(base: *mut u8, start: u64, source: *mut u8, source_start: u64, count: u64) -> u64 {
    // SAFETY: both parts lie within their memories.
    unsafe {
        let parts = part(Memory::bytes_at(base), start, count).zip(part(Memory::bytes_at(source), source_start, count));
        status(parts.map(|(target, source)| target.copy_from(source, count as usize)))
    }
}

/// # Safety
/// The base is that of a live memory.
pub unsafe extern "C" fn fill_memory(base: *mut u8, start: u64, value: u32, count: u64) -> u64 {
    // SAFETY: the part lies within the memory.
    unsafe {
        status(part(Memory::bytes_at(base), start, count).map(|target| target.write_bytes(value as u8, count as usize)))
    }
}

/// # Safety
/// The base and the segment are those of a live instance.
pub unsafe extern "C" fn init_memory(base: *mut u8, start: u64, segment: &DataSegment, from: u64, count: u64) -> u64 {
    // SAFETY: the parts lie within the memory and the module.
    unsafe {
        let parts = part(Memory::bytes_at(base), start, count).zip(segment.part(from, count));
        status(parts.map(|(target, source)| target.copy_from(source, count as usize)))
    }
}

/// The address of some of the values of an element segment, which is null once it has been dropped.
fn elements(segment: Value, start: u64, count: u64) -> Option<*const Value> {
    let values = segment.downcast::<ValueArray>();
    let range = within(start, count, values.map_or(0, |values| values.len()))?;
    Some(values.map_or(std::ptr::dangling(), |values| values.fields()[range].as_ptr().cast()))
}

pub extern "C" fn fill_table(table: TableObject, start: u64, value: Value, count: u64) -> u64 {
    status(table.write(start, count, |_| value))
}

pub extern "C" fn copy_table(
    table: TableObject,
    start: u64,
    source: TableObject,
    source_start: u64,
    count: u64,
) -> u64 {
    status(table.copy_from(start, source, source_start, count))
}

pub extern "C" fn init_table(table: TableObject, start: u64, segment: Value, from: u64, count: u64) -> u64 {
    // SAFETY: `elements` has found that many values.
    status(
        elements(segment, from, count)
            .and_then(|values| table.write(start, count, |index| unsafe { *values.add(index) })),
    )
}

/// An array of zero bits, or [`FAILED`] with something thrown.
pub extern "C" fn new_array(vm: &mut Vm, ty: &'static DefinedType, length: u32) -> u64 {
    serve(vm, |vm| Array::new(vm, ty, length)).map_or(FAILED, |array| array.value().bits())
}

pub extern "C" fn fill_array(array: Array, start: u32, count: u32, low: u64, high: u64) -> u64 {
    status(array.fill(start, count, Bits(u128::from(high) << 64 | u128::from(low))))
}

pub extern "C" fn copy_array(array: Array, start: u32, source: Array, source_start: u32, count: u32) -> u64 {
    // SAFETY: validation has matched the types of the elements.
    status(source.bytes(source_start, count).and_then(|bytes| unsafe { array.copy_from(start, count, bytes.cast()) }))
}

pub extern "C" fn init_array_from_data(array: Array, start: u32, segment: &DataSegment, from: u32, count: u32) -> u64 {
    let bytes = segment.part(from.into(), u64::from(count) * array.element().size() as u64);
    // SAFETY: validation has found that the elements are numbers or vectors, which any bytes are.
    status(bytes.and_then(|bytes| unsafe { array.copy_from(start, count, bytes) }))
}

pub extern "C" fn init_array_from_elements(array: Array, start: u32, segment: Value, from: u32, count: u32) -> u64 {
    // SAFETY: validation has matched the types of the elements.
    status(
        elements(segment, from.into(), count.into())
            .and_then(|values| unsafe { array.copy_from(start, count, values.cast()) }),
    )
}

pub extern "C" fn has_elements(segment: Value, from: u32, count: u32) -> u64 {
    status(elements(segment, from.into(), count.into()).map(drop))
}

/// Makes an exception of the payload in the transfer buffer, and throws it.
pub extern "C" fn throw(vm: &mut Vm, tag: TagObject) {
    let payload = Engine::of(vm).transfer.read(tag.parameters());
    let thrown = if tag.is_js_tag {
        payload[0].reference()
    } else {
        let exception = Exception { tag, payload: payload.into(), trace: None };
        exception.into_object(vm, |vm| vm.intrinsic(Intrinsic::WasmExceptionPrototype))
    };
    // A loop that only throws and catches allocates nowhere else.
    let collected = serve(vm, Vm::collect_if_due);
    vm.postpone_termination(collected);
    vm.throw(thrown);
}

pub extern "C" fn rethrow(vm: &mut Vm, reference: Value) {
    vm.throw(exception::from_exnref(reference));
}

/// Takes what has been thrown, as an `exnref`.
pub extern "C" fn catch(vm: &mut Vm) -> Value {
    exception::to_exnref(vm.take_exception().unwrap_or_default())
}

/// If the exception has the tag, puts its payload in the transfer buffer.
pub extern "C" fn unpack(vm: &mut Vm, reference: Value, tag: TagObject) -> u64 {
    exception::unpack(exception::from_exnref(reference), tag, |payload| Engine::of(vm).transfer.write(payload)).into()
}

pub extern "C" fn new_bigint(vm: &mut Vm, value: i64) -> Value {
    BigInt::from_i64(vm, value).into()
}

pub extern "C" fn bigint_bits(value: Gc<BigInt>) -> u64 {
    value.to_u64_wrapping()
}

/// Converts what an imported function has returned, into the transfer buffer. If that fails, something is thrown.
pub extern "C" fn convert_results(vm: &mut Vm, ty: &'static DefinedType, returned: Value) -> u64 {
    let types = &ty.signature().results;
    let convert = |vm: &mut Vm| {
        let results = if let [ty] = **types {
            vec![Bits::from_js(vm, returned, ty)?]
        } else {
            let values = returned.iterate_to_list(vm)?;
            if values.len() != types.len() {
                return Err(vm.type_error(format!(
                    "An import gave {} results instead of {}",
                    values.len(),
                    types.len()
                )));
            }
            all_from_js(vm, types, |index| values[index])?
        };
        Engine::of(vm).transfer.write(&results);
        Ok(())
    };
    status(serve(vm, convert).ok())
}
