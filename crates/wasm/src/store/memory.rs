//! Linear memories. Each reserves all the address space that it may need, so it never moves.

use minijs_heap::{Collection, ExternalBytes, Field, Gc};
use minijs_object::{ArrayBuffer, Instance, JsResult, Lender, Object, Value, Vm, payload};
use minijs_os::{Mapping, address_space_limit};

use crate::code::Engine;
use crate::layout::MEMORY_LENGTH;
use crate::module::Limits;

pub const PAGE_SIZE: u64 = 1 << 16;
/// An address and an offset of 32 bits each reach no further than this.
const GUARDED_SIZE: u64 = (8 << 30) + PAGE_SIZE;

pub struct Memory {
    /// Its first page ends with the length.
    mapping: Mapping,
    is_64: bool,
    maximum: Option<u64>,
    accounted: ExternalBytes,
    buffer: Field<Option<Gc<ArrayBuffer>>>,
}

payload!(Memory, "WebAssembly.Memory", { buffer });

pub type MemoryObject = Gc<Instance<Memory>>;

/// The limits of the JavaScript API: 4 GB and 16 GB.
pub fn max_pages(is_64: bool) -> u64 {
    if is_64 { 1 << 18 } else { 1 << 16 }
}

/// Under a limit on address space, a memory takes a share of it, and cannot grow past that.
fn reserve(limits: Limits, is_guarded: bool) -> Option<Mapping> {
    let most = limits.maximum.unwrap_or(u64::MAX).min(max_pages(limits.is_64));
    let share = address_space_limit() as u64 / 4 / PAGE_SIZE;
    let size = if is_guarded { GUARDED_SIZE } else { most.min(share).max(limits.minimum) * PAGE_SIZE };
    let mapping = Mapping::reserve((PAGE_SIZE + size) as usize)?;
    mapping.commit(mapping.start()..mapping.start() + ((1 + limits.minimum) * PAGE_SIZE) as usize).then_some(mapping)
}

impl Memory {
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, limits: Limits) -> JsResult<MemoryObject> {
        let too_large =
            |vm: &mut Vm| vm.range_error(format!("Cannot allocate a WebAssembly memory of {} pages", limits.minimum));
        if limits.minimum > max_pages(limits.is_64) {
            return Err(too_large(vm));
        }
        let length = (limits.minimum * PAGE_SIZE) as usize;
        // Even an empty memory takes address space, which only a collection gives back.
        let accounted = length + PAGE_SIZE as usize;
        vm.check_external_allocation(accounted)?;
        let is_guarded = !limits.is_64 && Engine::of(vm).has_guard_pages();
        let mapping = reserve(limits, is_guarded).or_else(|| {
            vm.collect_garbage(Collection::Full);
            reserve(limits, is_guarded)
        });
        let memory = Self {
            mapping: mapping.ok_or_else(|| too_large(vm))?,
            is_64: limits.is_64,
            maximum: limits.maximum,
            accounted: vm.heap.external_bytes(accounted),
            buffer: Field::default(),
        };
        memory.set_length(length);
        Ok(vm.new_payload(prototype, memory))
    }

    pub fn base(&self) -> *mut u8 {
        (self.mapping.start() + PAGE_SIZE as usize) as *mut u8
    }

    /// All the bytes of the memory that starts at `base`.
    ///
    /// # Safety
    /// That is the base of a live memory.
    pub unsafe fn bytes_at(base: *mut u8) -> *mut [u8] {
        // SAFETY: by the caller's promise.
        std::ptr::slice_from_raw_parts_mut(base, unsafe { *base.offset(MEMORY_LENGTH as isize).cast::<usize>() })
    }

    pub fn length(&self) -> usize {
        // SAFETY: it is this memory's base.
        unsafe { Self::bytes_at(self.base()) }.len()
    }

    fn set_length(&self, length: usize) {
        // SAFETY: the page before the base is committed, and has nothing else.
        unsafe { *self.base().offset(MEMORY_LENGTH as isize).cast::<usize>() = length };
    }

    /// With its present size as the minimum.
    pub fn limits(&self) -> Limits {
        Limits { is_64: self.is_64, minimum: self.length() as u64 / PAGE_SIZE, maximum: self.maximum }
    }

    /// Gives the earlier size in pages, or nothing if it cannot grow by that many.
    pub fn grow(&self, vm: &mut Vm, delta: u64) -> JsResult<Option<u64>> {
        let before = self.limits().minimum;
        let reserved = self.mapping.size() as u64 / PAGE_SIZE - 1;
        if delta > self.maximum.unwrap_or(u64::MAX).min(max_pages(self.is_64)).min(reserved) - before {
            return Ok(None);
        }
        let added = (delta * PAGE_SIZE) as usize;
        vm.check_external_allocation(added)?;
        let end = self.base() as usize + self.length();
        if !self.mapping.commit(end..end + added) {
            return Ok(None);
        }
        self.set_length(self.length() + added);
        self.accounted.set(self.accounted.get() + added);
        match self.buffer.get() {
            Some(buffer) if buffer.max_length().is_some() && self.length() <= ArrayBuffer::MAX_LENGTH => {
                // SAFETY: the memory has that length now, and never shrinks.
                unsafe { buffer.extend_borrowed(self.length()) };
            }
            _ => self.detach_buffer(vm),
        }
        Ok(Some(before))
    }

    fn detach_buffer(&self, vm: &mut Vm) {
        if let Some(buffer) = self.buffer.get() {
            self.buffer.set_unbarriered(None);
            buffer.detach(vm);
        }
    }

    /// The buffer that shows it. One of the other kind than `is_resizable` asks for is detached and replaced.
    pub fn buffer(vm: &mut Vm, memory: MemoryObject, is_resizable: Option<bool>) -> JsResult<Gc<ArrayBuffer>> {
        let suits =
            |buffer: &Gc<ArrayBuffer>| is_resizable.is_none_or(|wanted| wanted == buffer.max_length().is_some());
        if let Some(buffer) = memory.buffer.get().filter(suits) {
            return Ok(buffer);
        }
        let max_length = match (is_resizable, memory.maximum) {
            (Some(true), None) => return Err(vm.type_error("Only a memory with a maximum has a resizable buffer")),
            (Some(true), Some(pages)) => Some((pages.min(max_pages(memory.is_64)) * PAGE_SIZE) as usize),
            _ => None,
        };
        let lender = Lender { owner: memory.into(), data: memory.base(), resize };
        // SAFETY: the bytes are mapped for as long as the memory lives.
        let buffer = unsafe { ArrayBuffer::borrowed(vm, lender, memory.length(), max_length) }?;
        memory.detach_buffer(vm);
        memory.buffer.set(memory, Some(buffer));
        Ok(buffer)
    }
}

fn resize(vm: &mut Vm, owner: Value, length: usize) -> JsResult<()> {
    let memory = owner.payload::<Memory>().expect("a memory lends its bytes");
    let added = length.checked_sub(memory.length()).filter(|added| (*added as u64).is_multiple_of(PAGE_SIZE));
    match added {
        Some(added) if memory.grow(vm, added as u64 / PAGE_SIZE)?.is_some() => Ok(()),
        _ => Err(vm.range_error("The buffer of a WebAssembly.Memory can only grow, and by whole pages")),
    }
}
