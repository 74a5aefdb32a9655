//! The allocation that holds an engine.
//!
//! Other threads write the stack limit, to interrupt, while the engine's thread has a `&mut Vm`. So the limit must lie
//! outside the [`Vm`]. It lies just before it, where machine code and Rust both reach it without loading a pointer.

use std::mem::offset_of;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;

use super::Vm;

#[repr(C)]
struct Allocation {
    stack_limit: AtomicUsize,
    vm: Vm,
}

/// From the [`Vm`] to its stack limit.
pub(crate) const STACK_LIMIT_OFFSET: isize = -(offset_of!(Allocation, vm) as isize);

/// Owns a [`Vm`], as a box would.
pub struct OwnedVm(NonNull<Allocation>);

impl OwnedVm {
    pub(super) fn new(vm: Vm) -> Self {
        let allocation = NonNull::from(Box::leak(Box::new(Allocation { stack_limit: AtomicUsize::new(0), vm })));
        // `Vm::tripwire` finds the limit by its address.
        allocation.expose_provenance();
        Self(allocation)
    }

    /// The engine's address, which is valid until this is dropped.
    pub fn as_ptr(&self) -> NonNull<Vm> {
        // SAFETY: the field is within the allocation.
        unsafe { self.0.byte_add(offset_of!(Allocation, vm)).cast() }
    }
}

impl Deref for OwnedVm {
    type Target = Vm;

    fn deref(&self) -> &Vm {
        // SAFETY: this owns the engine.
        unsafe { self.as_ptr().as_ref() }
    }
}

impl DerefMut for OwnedVm {
    fn deref_mut(&mut self) -> &mut Vm {
        // SAFETY: this owns the engine, and is borrowed exclusively.
        unsafe { self.as_ptr().as_mut() }
    }
}

impl Drop for OwnedVm {
    fn drop(&mut self) {
        // No other thread may be writing the limit once the box is whole again.
        self.disconnect_interrupts();
        // SAFETY: this is the box that `new` leaked.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl Vm {
    /// The lowest address that the native stack may reach, or `usize::MAX` while an interrupt is pending.
    #[inline(always)]
    pub(super) fn tripwire(&self) -> &AtomicUsize {
        let address = std::ptr::from_ref(self).addr().wrapping_add_signed(STACK_LIMIT_OFFSET);
        // SAFETY: every engine is in an `Allocation`, whose provenance is exposed, and the limit is only shared.
        unsafe { &*std::ptr::with_exposed_provenance(address) }
    }
}
