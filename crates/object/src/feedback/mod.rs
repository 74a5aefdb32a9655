//! What the interpreter has learned about one function in one realm: its caches, and what the optimizer bets on.
//!
//! Shapes, callees and guards are held weakly, but only a full collection drops them. Otherwise a site would forget
//! the shape of its short-lived objects in every young collection.

mod call;
mod create;
mod handlers;
mod hint;
mod keyed;
mod property;

use std::cell::{Cell, OnceCell};
use std::ptr::NonNull;

use minijs_bytecode::{Bytecode, Instruction, Pc};
use minijs_heap::{ExternalBytes, Field, Gc, Header, Survivors, Trace, Tracer};

pub use self::call::{CallSite, CallTarget};
pub use self::hint::Hint;
pub use self::keyed::{KeyedFlags, KeyedSite};
pub(crate) use self::property::CacheEntry;
pub use self::property::{
    Action, CacheProbe, Handler, MAX_POLYMORPHISM, MegamorphicCache, Primitive, PropertyFeedback, PropertySite,
    Receiver,
};
use crate::watchpoint::LazyWatchpoint;
use crate::{Code, Kind, PropertyCell, PropertyKey, Realm, Template, Value, Vm, Watchpoint, cell_type};

/// A site that holds cells without keeping them alive.
trait WeakEntries {
    /// Shows `keep` each word that may be a cell, and forgets what it says no to.
    fn retain(&self, keep: &mut impl FnMut(u64) -> bool);
}

/// Counts events up to the number at which the optimizer is called.
pub struct Counter {
    count: Cell<u64>,
    threshold: Cell<u64>,
}

impl Counter {
    fn new(threshold: u64) -> Self {
        Self { count: Cell::new(0), threshold: Cell::new(threshold) }
    }

    pub fn count(&self) -> u64 {
        self.count.get()
    }

    /// Counts one event, and says whether the hook is due. It stays due until [`fire_after`](Self::fire_after).
    #[inline(always)]
    pub fn tick(&self) -> bool {
        self.count.set(self.count.get() + 1);
        self.is_due()
    }

    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.count.get() >= self.threshold.get()
    }

    /// Counts one event, unless that would make the hook due, and says whether it did.
    #[inline(always)]
    pub fn tick_unless_due(&self) -> bool {
        let count = self.count.get() + 1;
        (count < self.threshold.get()).then(|| self.count.set(count)).is_some()
    }

    /// Makes the hook due at the `events`th event from now.
    pub fn fire_after(&self, events: u64) {
        self.threshold.set(self.count.get().saturating_add(events));
    }
}

/// The cache of a global's name.
pub struct GlobalSite {
    pub name: PropertyKey,
    /// Where the name was last found. A cell that holds the hole must be looked up again.
    pub cell: Field<Option<Gc<PropertyCell>>>,
}

/// The feedback and caches of one function. Each table is indexed as the bytecode's operands say.
#[repr(C)]
pub struct Feedback {
    header: Header,
    pub template: Gc<Template>,
    pub realm: Gc<Realm>,
    bytecode: NonNull<Bytecode>,
    /// Copies from the bytecode, so that a call need not touch it.
    pub instructions: *const Instruction,
    pub parameter_count: u16,
    pub locals_end: u16,
    pub register_count: u16,
    /// The most registers that are live at any suspend point.
    pub saved_register_count: u16,
    /// Interpreted entries.
    pub calls: Counter,
    /// Interpreted back edges and resumptions.
    pub back_edges: Counter,
    pub constants: Box<[Value]>,
    pub properties: Box<[PropertySite]>,
    pub keyed: Box<[KeyedSite]>,
    pub globals: Box<[GlobalSite]>,
    pub call_sites: Box<[CallSite]>,
    /// The hole until the site has run. Then an object literal's shape, an int32 with the union of the elements tags
    /// that an array literal started with, or a compiled regular expression.
    pub literals: Box<[Field<Value>]>,
    /// For each suspend point, the optimized code that resumptions enter. It is valid.
    pub resume_code: Box<[Field<Option<Gc<Code>>>]>,
    pub hints: Box<[Cell<Hint>]>,
    deoptimizations: OnceCell<Box<[Cell<u8>]>>,
    /// Whether the function's `arguments` or `caller` has been read, and the watchpoint on that.
    is_inspected: Cell<bool>,
    uninspected: LazyWatchpoint,
    _memory: ExternalBytes,
}

cell_type!(Feedback, Kind::Feedback);

impl Feedback {
    #[inline(always)]
    pub fn bytecode(&self) -> &Bytecode {
        // SAFETY: the template, which this keeps alive, owns the bytecode, and that never moves.
        unsafe { self.bytecode.as_ref() }
    }

    pub fn hint(&self, pc: Pc) -> Hint {
        self.hints[pc as usize].get()
    }

    #[inline]
    pub fn add_hint(&self, pc: Pc, hint: Hint) {
        self.hints[pc as usize].update(|old| old | hint);
    }

    /// How many times optimized code has lost a bet on the instruction at `pc`.
    pub fn deoptimizations(&self, pc: Pc) -> u8 {
        self.deoptimizations.get().map_or(0, |counts| counts[pc as usize].get())
    }

    pub fn count_deoptimization(&self, pc: Pc) {
        let counts = self.deoptimizations.get_or_init(|| vec![Cell::new(0); self.hints.len()].into());
        counts[pc as usize].update(|count| count.saturating_add(1));
    }

    pub fn is_inspected(&self) -> bool {
        self.is_inspected.get()
    }

    /// Holds until the function's `arguments` or `caller` is next read.
    pub fn watch_uninspected(&self, vm: &mut Vm) -> Gc<Watchpoint> {
        self.uninspected.get(vm, self)
    }

    pub(crate) fn note_inspected(&self, vm: &mut Vm) {
        self.is_inspected.set(true);
        self.uninspected.fire(vm);
    }

    /// Where the code is kept that resumptions at `pc`, which follows a `Suspend`, enter.
    pub fn resume_code_at(&self, pc: Pc) -> &Field<Option<Gc<Code>>> {
        let Instruction::Suspend { point, .. } = self.bytecode().instructions[pc as usize - 1] else {
            unreachable!("a coroutine goes on after a `Suspend`")
        };
        &self.resume_code[point as usize]
    }

    /// Forgets all that was observed.
    pub fn clear(&self) {
        self.properties.iter().for_each(PropertySite::clear);
        self.keyed.iter().for_each(KeyedSite::clear);
        self.call_sites.iter().for_each(CallSite::clear);
        self.hints.iter().for_each(|hint| hint.set(Hint::empty()));
        self.deoptimizations.get().into_iter().flatten().for_each(|count| count.set(0));
    }

    fn retain(&self, mut keep: impl FnMut(u64) -> bool) {
        self.properties.iter().for_each(|site| site.retain(&mut keep));
        self.keyed.iter().for_each(|site| site.retain(&mut keep));
        self.call_sites.iter().for_each(|site| site.retain(&mut keep));
    }

    pub(crate) fn sweep(&self, survivors: &Survivors) {
        self.retain(|word| survivors.contains_word(word));
    }
}

impl Trace for Feedback {
    fn trace(&self, tracer: &mut Tracer) {
        self.template.trace(tracer);
        self.constants.trace(tracer);
        self.literals.trace(tracer);
        self.resume_code.trace(tracer);
        self.uninspected.trace(tracer);
        self.globals.iter().for_each(|site| site.cell.trace(tracer));
        self.keyed.iter().for_each(|site| site.first_name().trace(tracer));
        tracer.count_work(4 * (self.properties.len() + self.keyed.len() + self.call_sites.len()));
        if tracer.is_full() {
            tracer.sweep_later(Gc::from_ref(self));
        } else {
            self.retain(|word| {
                tracer.mark_word(word);
                true
            });
        }
    }
}
