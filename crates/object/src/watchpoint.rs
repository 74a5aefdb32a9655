//! Watchpoints: facts that caches and optimized code rely on, and that tell them when they stop being true.

use std::cell::RefCell;

use minijs_heap::{Field, Gc, Header, Owner, Survivors, Trace, Tracer};
use smallvec::SmallVec;

use crate::{Code, Kind, Vm, cell_type};

/// A fact that holds until it is fired, and never again. The header's tag is 1 while it holds.
#[repr(C)]
pub struct Watchpoint {
    header: Header,
    /// The optimized code to invalidate, if this is the watchpoint that the code owns.
    code: Field<Option<Gc<Code>>>,
    /// Held weakly.
    dependents: RefCell<SmallVec<[Gc<Watchpoint>; 2]>>,
}

cell_type!(Watchpoint, Kind::Watchpoint);

impl Watchpoint {
    pub fn new(vm: &mut Vm) -> Gc<Self> {
        let header = Header::new(0, Kind::Watchpoint as u8, 1, 0);
        vm.allocate(Self { header, code: Field::new(None), dependents: RefCell::default() })
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.header.tag.get() != 0
    }

    /// Has the optimizer invalidate `code` when this fires.
    pub fn guard_code(&self, code: Gc<Code>) {
        self.code.set(self, Some(code));
    }

    /// Makes `dependent` fire when this does, for as long as something else keeps it alive. This must be valid.
    pub fn add_dependent(&self, dependent: Gc<Self>) {
        debug_assert!(self.is_valid());
        let mut dependents = self.dependents.borrow_mut();
        if dependents.last() != Some(&dependent) {
            dependents.push(dependent);
            self.header.barrier();
        }
    }

    /// Invalidates this and all that depends on it. It neither allocates nor runs JavaScript.
    #[inline]
    pub fn fire(&self, vm: &mut Vm) {
        if self.is_valid() {
            self.fire_all(vm);
        }
    }

    #[cold]
    fn fire_all(&self, vm: &mut Vm) {
        let mut pending = SmallVec::<[Gc<Self>; 8]>::from_slice(&[self.gc()]);
        while let Some(watchpoint) = pending.pop() {
            if watchpoint.header.tag.replace(0) != 0 {
                pending.extend(watchpoint.dependents.take());
                if let Some(code) = watchpoint.code.get() {
                    vm.invalidate_code(code);
                }
            }
        }
    }

    pub(crate) fn sweep(&self, survivors: &Survivors) {
        self.dependents.borrow_mut().retain(|dependent| survivors.contains(*dependent) && dependent.is_valid());
    }
}

impl Trace for Watchpoint {
    fn trace(&self, tracer: &mut Tracer) {
        self.code.trace(tracer);
        if !self.dependents.borrow().is_empty() {
            tracer.sweep_later(self.gc());
        }
    }
}

/// A field for a watchpoint that is made only when someone asks for it.
#[derive(Default)]
pub(crate) struct LazyWatchpoint(Field<Option<Gc<Watchpoint>>>);

minijs_heap::trace_fields!(LazyWatchpoint { 0 });

impl LazyWatchpoint {
    pub(crate) fn get(&self, vm: &mut Vm, owner: impl Owner) -> Gc<Watchpoint> {
        self.0.get().unwrap_or_else(|| {
            let watchpoint = Watchpoint::new(vm);
            self.0.set(owner, Some(watchpoint));
            watchpoint
        })
    }

    /// Fires the watchpoint, if there is one. The next request makes a new one.
    #[inline]
    pub(crate) fn fire(&self, vm: &mut Vm) {
        if let Some(watchpoint) = self.0.get() {
            self.0.set_unbarriered(None);
            watchpoint.fire(vm);
        }
    }
}

/// A fact about the whole engine that, once broken, stays broken. For the built-ins, see [`Pristine`](crate::Pristine).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Protector {
    /// No prototype has elements or treats indices specially. It only spares asking about an object's own chain.
    NoPrototypeElements,
    /// No running function's `caller` has been read, so inlining a sloppy function hides no caller.
    NoCallInspection,
}

impl Protector {
    pub const COUNT: usize = Self::NoCallInspection as usize + 1;
}

impl Vm {
    #[inline(always)]
    pub fn protector(&self, protector: Protector) -> Gc<Watchpoint> {
        self.tables.protectors[protector as usize].expect("protectors are made with the engine")
    }

    /// Whether a protector still holds.
    #[inline(always)]
    pub fn holds(&self, protector: Protector) -> bool {
        self.protector(protector).is_valid()
    }

    /// Records that a protector no longer holds.
    pub fn break_protector(&mut self, protector: Protector) {
        self.protector(protector).fire(self);
    }
}
