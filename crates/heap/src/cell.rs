//! Cell headers, pointers to cells, and the fields that run the write barrier.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr::NonNull;

use crate::region::{REGION_MASK, remembered_set};
use crate::{Trace, Tracer};

/// The first word of every cell. All of it but `state` is the client's.
#[repr(C, align(8))]
#[derive(Debug)]
pub struct Header {
    pub word: Cell<u32>,
    pub kind: u8,
    pub tag: Cell<u8>,
    pub flags: Cell<u8>,
    /// Zero while a store needs no barrier: the cell is young, or is already remembered.
    state: Cell<u8>,
}

impl Header {
    /// The offset of the byte that machine code tests; if it is not zero, the code calls [`Header::remember`].
    pub const STATE_OFFSET: usize = std::mem::offset_of!(Header, state);

    /// The header of a new cell.
    #[inline(always)]
    pub const fn new(word: u32, kind: u8, tag: u8, flags: u8) -> Self {
        Self { word: Cell::new(word), kind, tag: Cell::new(tag), flags: Cell::new(flags), state: Cell::new(0) }
    }

    /// The write barrier: tells the collector that this cell may now point at one that it has not seen here.
    #[inline(always)]
    pub fn barrier(&self) {
        if self.state.get() != 0 {
            self.remember();
        }
    }

    /// The barrier's slow path.
    #[cold]
    #[inline(never)]
    pub extern "C" fn remember(&self) {
        if self.state.replace(0) != 0 {
            // SAFETY: only the collector sets the state, so this header is in a heap, whose region starts with its set.
            unsafe { remembered_set(std::ptr::from_ref(self) as usize) }.borrow_mut().push(Gc::from_ref(self));
        }
    }

    #[inline(always)]
    pub(crate) fn make_old(&self) {
        // A full collection would otherwise have the whole heap written back to memory.
        if self.state.get() != 1 {
            self.state.set(1);
        }
    }
}

/// A type whose values are cells.
///
/// # Safety
/// The type is `#[repr(C)]`, starts with a [`Header`], and is borrowed only once it lies in a heap.
pub unsafe trait HeapCell: Sized {
    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the trait promises a leading header.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

// SAFETY: a header starts with itself.
unsafe impl HeapCell for Header {}

/// The cell that holds a field: a `Gc<T>` or a `&T`.
pub trait Owner {
    fn barrier(self);
}

impl<T: HeapCell> Owner for &T {
    #[inline(always)]
    fn barrier(self) {
        Header::barrier(self.header());
    }
}

impl<T: HeapCell> Owner for Gc<T> {
    #[inline(always)]
    fn barrier(self) {
        Header::barrier(self.header());
    }
}

/// A pointer to a cell. It keeps the cell alive while it is on a scanned stack or in a traced place.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

impl<T> Gc<T> {
    /// # Safety
    /// `address` is that of a live cell of type `T`.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Self {
        // SAFETY: no cell is at address zero.
        Self(unsafe { NonNull::new_unchecked(address as *mut T) })
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub fn as_ptr(self) -> *mut T {
        self.0.as_ptr()
    }

    /// The low half of the address, which names the cell within its heap and is never zero.
    #[inline(always)]
    pub fn id(self) -> u32 {
        self.address() as u32
    }

    /// The cell named `id` in the heap that holds the address `neighbor`.
    ///
    /// # Safety
    /// `id` names a live cell of type `T` in that heap.
    #[inline(always)]
    pub unsafe fn from_id(id: u32, neighbor: usize) -> Self {
        // SAFETY: a heap's region is aligned so that its cells share the upper half of their addresses.
        unsafe { Self::from_address((neighbor & !REGION_MASK) | id as usize) }
    }

    /// # Safety
    /// The cell is also a `U`.
    #[inline(always)]
    pub unsafe fn cast<U>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    /// The same cell, with its type forgotten.
    #[inline(always)]
    pub fn erase(self) -> Gc<Header> {
        Gc(self.0.cast())
    }
}

impl<T: HeapCell> Gc<T> {
    #[inline(always)]
    pub fn from_ref(cell: &T) -> Self {
        Self(NonNull::from(cell))
    }
}

impl<T> Gc<T> {
    /// Keeps the cell alive up to here, for code that reaches its contents by pointers which the collector cannot see.
    #[inline(always)]
    pub fn keep_alive(self) {
        // SAFETY: there is no instruction. The compiler must have the pointer in a register here, and so keeps it in a
        // register or on the stack until then. Unlike `black_box`, that is guaranteed.
        unsafe { std::arch::asm!("/* {} */", in(reg) self.0.as_ptr().addr(), options(nostack, preserves_flags)) };
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: by the crate's rules a reachable `Gc` keeps its cell alive, and no `&mut` to a cell is ever formed.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Gc<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> Hash for Gc<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.id());
    }
}

impl<T> fmt::Debug for Gc<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Gc({:#x})", self.id())
    }
}

/// A mutable field of a cell, or of Rust data that a cell owns, that may hold pointers.
#[repr(transparent)]
#[derive(Default)]
pub struct Field<T>(Cell<T>);

impl<T: Copy + Trace> Field<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    #[inline(always)]
    pub fn set(&self, owner: impl Owner, value: T) {
        self.0.set(value);
        if value.may_hold_cell() {
            owner.barrier();
        }
    }

    /// Stores without the barrier, for a caller that runs it once for many stores or has just allocated the owner.
    #[inline(always)]
    pub fn set_unbarriered(&self, value: T) {
        self.0.set(value);
    }
}

impl<T: Copy + Trace> Trace for Field<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

/// A field that does not keep its target alive, and is emptied when the target dies.
#[repr(transparent)]
pub struct Weak<T>(Cell<Option<Gc<T>>>);

impl<T> Weak<T> {
    #[inline]
    pub const fn new(target: Option<Gc<T>>) -> Self {
        Self(Cell::new(target))
    }

    #[inline(always)]
    pub fn get(&self) -> Option<Gc<T>> {
        self.0.get()
    }

    #[inline]
    pub fn set(&self, owner: impl Owner, target: Option<Gc<T>>) {
        self.0.set(target);
        owner.barrier();
    }
}

impl<T> Default for Weak<T> {
    fn default() -> Self {
        Self::new(None)
    }
}

/// The field is cleared in place, so it must be traced where it lies, never through a copy.
impl<T> Trace for Weak<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(target) = self.get() {
            tracer.note_weak_slot(self.0.as_ptr().cast(), target.erase());
        }
    }
}
