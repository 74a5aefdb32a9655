//! The limits on memory, and what counts toward them.

use crate::{Context, Error, Result};
use minijs_heap::ExternalBytes;

/// The stack that scripts may use by default, where the thread has more.
const DEFAULT_STACK_LIMIT: usize = 16 << 20;
/// More than any machine has, and little enough that no sum of sizes overflows.
const MAX_RESERVED_BYTES: usize = usize::MAX / 4;

/// How much memory an engine uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapStatistics {
    /// All that counts toward the heap limit. That includes garbage, except just after [`Context::collect_garbage`].
    pub used_bytes: usize,
    /// What buffers, tables, machine code and [reservations](Context::reserve_memory) take now.
    pub external_bytes: usize,
    /// The heap limit.
    pub limit: Option<usize>,
    /// How many times the collector has run.
    pub collections: u64,
}

/// Memory that the host holds for a script. It counts toward the heap limit until this is dropped.
#[must_use]
pub struct MemoryReservation(ExternalBytes);

impl MemoryReservation {
    /// How much it counts for.
    pub fn bytes(&self) -> usize {
        self.0.get()
    }
}

impl std::fmt::Debug for MemoryReservation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("MemoryReservation").field(&self.bytes()).finish()
    }
}

impl Context {
    /// Counts `bytes` of the host's own memory as the engine's. If they do not fit in the heap limit, the script
    /// stops with [`ErrorKind::HeapLimit`](crate::ErrorKind::HeapLimit). Keep the result beside that memory: in a
    /// host object, it also makes the collector run as often as if the memory were in the heap.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// engine.set_heap_limit(Some(8 << 20));
    /// let image = engine.reserve_memory(6 << 20)?;
    /// assert!(engine.eval::<()>("new ArrayBuffer(4 << 20)").is_err());
    /// drop(image);
    /// assert!(engine.eval::<()>("new ArrayBuffer(4 << 20)").is_ok());
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn reserve_memory(&mut self, bytes: usize) -> Result<MemoryReservation> {
        self.run(|vm| vm.check_external_allocation(bytes))?;
        let heap = &self.vm().heap;
        if heap.external_total().saturating_add(bytes) > MAX_RESERVED_BYTES {
            return Err(Error::range_error(format!("Cannot reserve {bytes} bytes")));
        }
        Ok(MemoryReservation(heap.external_bytes(bytes)))
    }

    /// How much memory the engine uses.
    pub fn heap_statistics(&self) -> HeapStatistics {
        let heap = &self.vm().heap;
        HeapStatistics {
            used_bytes: heap.used_bytes(),
            external_bytes: heap.external_total(),
            limit: heap.options().limit,
            collections: heap.collections(),
        }
    }

    /// Changes [`Options::heap_limit`](crate::Options::heap_limit). Lowering it collects garbage, and if more is left
    /// than it allows, the running or next call fails.
    pub fn set_heap_limit(&mut self, limit: Option<usize>) {
        let is_lower = limit.unwrap_or(usize::MAX) < self.heap_statistics().limit.unwrap_or(usize::MAX);
        self.vm_mut().set_heap_limit(limit);
        if is_lower {
            self.collect_garbage();
        }
    }

    /// Changes [`Options::stack_limit`](crate::Options::stack_limit), counting from the caller's place on the stack.
    /// It is an error while a script runs.
    pub fn set_stack_limit(&mut self, limit: Option<usize>) -> Result<()> {
        if self.state().is_running.get() {
            return Err(Error::new("The stack limit cannot be changed while a script runs"));
        }
        let lowest = minijs_os::stack_pointer().saturating_sub(limit.unwrap_or(DEFAULT_STACK_LIMIT));
        let lowest = lowest.max(self.state().lowest_stack_limit);
        let vm = self.vm_mut();
        vm.set_stack_limit(lowest);
        vm.stack = limit.map_or_else(Default::default, minijs_object::ValueStack::with_size);
        Ok(())
    }
}
