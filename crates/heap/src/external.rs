//! Accounting for memory that cells own outside the heap.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Default)]
pub(crate) struct Ledger {
    /// The sum of all [`ExternalBytes`].
    pub(crate) external: Cell<usize>,
    /// What was allocated since the last collection, inside the heap and out.
    pub(crate) allocated: Cell<usize>,
}

impl Ledger {
    #[inline]
    pub(crate) fn count_allocation(&self, bytes: usize) {
        self.allocated.set(self.allocated.get().saturating_add(bytes));
    }
}

/// Counts some outside memory toward a heap's collections and limit, until it is dropped.
pub struct ExternalBytes {
    ledger: Rc<Ledger>,
    bytes: Cell<usize>,
}

impl ExternalBytes {
    pub(crate) fn new(ledger: Rc<Ledger>, bytes: usize) -> Self {
        let this = Self { ledger, bytes: Cell::new(0) };
        this.set(bytes);
        this
    }

    #[inline]
    pub fn get(&self) -> usize {
        self.bytes.get()
    }

    /// Records that the memory has grown or shrunk to `bytes`.
    #[inline]
    pub fn set(&self, bytes: usize) {
        let before = self.bytes.replace(bytes);
        self.ledger.external.set(self.ledger.external.get() - before + bytes);
        self.ledger.count_allocation(bytes.saturating_sub(before));
    }
}

impl Drop for ExternalBytes {
    fn drop(&mut self) {
        self.set(0);
    }
}
