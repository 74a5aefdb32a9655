//! Whom a call site has called.

use std::cell::Cell;

use minijs_heap::{Gc, Owner};
use smallvec::SmallVec;

use super::WeakEntries;
use crate::{Closure, Object, Template, Value};

const MAX_TARGETS: usize = 4;

/// One of the callees of a site.
#[derive(Clone, Copy)]
pub enum CallTarget {
    /// This very function, of any kind.
    Function(Gc<Object>),
    /// Several closures of this template.
    Template(Gc<Template>),
}

/// The feedback of a call, a `new` or an `instanceof`.
pub struct CallSite {
    count: Cell<u32>,
    is_megamorphic: Cell<bool>,
    /// Functions and templates, in order of arrival. A hole is a free place.
    targets: [Cell<Value>; MAX_TARGETS],
}

impl CallSite {
    pub(super) fn new() -> Self {
        let targets = [const { Cell::new(Value::HOLE) }; MAX_TARGETS];
        Self { count: Cell::new(0), is_megamorphic: Cell::new(false), targets }
    }

    /// How often the site ran in the interpreter or in a slow path.
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    /// The callees that are still alive, or `None` if there were too many.
    pub fn targets(&self) -> Option<SmallVec<[CallTarget; MAX_TARGETS]>> {
        let target = |cell: &Cell<Value>| {
            let function = cell.get().as_object().map(CallTarget::Function);
            function.or_else(|| cell.get().downcast().map(CallTarget::Template))
        };
        (!self.is_megamorphic.get()).then(|| self.targets.iter().filter_map(target).collect())
    }

    /// Counts a call. `family` is the callee's template if it has one, or else the callee again.
    #[inline(always)]
    pub fn record(&self, owner: impl Owner, callee: Value, family: Value) {
        self.count.set(self.count.get().saturating_add(1));
        let first = self.targets[0].get();
        if first != callee && first != family && !self.is_megamorphic.get() {
            self.record_other(owner, callee, family);
        }
    }

    #[inline(never)]
    fn record_other(&self, owner: impl Owner, callee: Value, family: Value) {
        if self.targets.iter().any(|target| target.get() == callee || target.get() == family) {
            return;
        }
        let is_sibling = |target: &&Cell<Value>| {
            target.get().downcast::<Closure>().is_some_and(|closure| Value::from(closure.template) == family)
        };
        if let Some(sibling) = self.targets.iter().find(is_sibling) {
            sibling.set(family);
        } else if let Some(free) = self.targets.iter().find(|target| target.get().is_hole()) {
            free.set(callee);
        } else {
            self.is_megamorphic.set(true);
            self.targets.iter().for_each(|target| target.set(Value::HOLE));
        }
        owner.barrier();
    }

    /// Records a callee that is no function at all, about which there is nothing to guess.
    pub fn give_up(&self) {
        self.count.update(|count| count.saturating_add(1));
        self.is_megamorphic.set(true);
    }

    /// Says of a site that has never run that it has called many functions, this often.
    pub fn assume_megamorphic(&self, count: u32) {
        self.count.set(count);
        self.is_megamorphic.set(true);
    }

    pub(super) fn clear(&self) {
        self.count.set(0);
        self.is_megamorphic.set(false);
        self.retain(&mut |_| false);
    }
}

impl WeakEntries for CallSite {
    #[inline]
    fn retain(&self, keep: &mut impl FnMut(u64) -> bool) {
        self.targets.iter().filter(|target| !keep(target.get().bits())).for_each(|target| target.set(Value::HOLE));
    }
}
