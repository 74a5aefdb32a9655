//! What the collector needs to know about the engine: its roots, how to trace each kind of cell, and when to run.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minijs_heap::{Client, Collection, Gc, Header, MAX_SMALL_SIZE, Survivors, Trace, Tracer, prefetch};

use crate::function::ConstructorData;
use crate::object::{SparseElements, sweep_instance, trace_boxed};
use crate::*;

/// Expands to a `match` that casts `$cell` to the type of its kind and traces it.
macro_rules! trace_by_kind {
    ($cell:ident, $tracer:ident, { $($kinds:pat => $type:ty,)* } { $($other:pat => $action:expr,)* }) => {
        match Kind::of(&$cell) {
            $($kinds => <$type as Trace>::trace(&$cell.cast::<$type>(), $tracer),)*
            $($other => $action,)*
        }
    };
}

impl Client for Vm {
    fn trace_roots(&self, tracer: &mut Tracer) {
        self.realm.trace(tracer);
        self.exception.trace(tracer);
        self.unwinding.trace(tracer);
        self.char_strings.trace(tracer);
        self.names.trace(tracer);
        self.symbols.trace(tracer);
        self.private_keys.trace(tracer);
        self.tables.protectors.trace(tracer);
        self.tables.orphan_roots.trace(tracer);
        self.builtins.joining.trace(tracer);
        self.layers.runtime().trace_roots(tracer);
    }

    #[inline(always)]
    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer) {
        // SAFETY: each kind is cast to the type that it is laid out as.
        unsafe {
            trace_by_kind!(cell, tracer, {
                Kind::Ordinary | Kind::Error | Kind::Arguments | Kind::Array | Kind::Global => Object,
                Kind::String => JsString,
                Kind::Symbol => Symbol,
                Kind::ValueArray => ValueArray,
                Kind::SparseElements => SparseElements,
                Kind::Shape => Shape,
                Kind::Accessor => Accessor,
                Kind::PropertyCell => PropertyCell,
                Kind::Watchpoint => Watchpoint,
                Kind::Context => Context,
                Kind::Realm => Realm,
                Kind::Template => Template,
                Kind::ConstructorData => ConstructorData,
                Kind::Feedback => Feedback,
                Kind::Code => Code,
                Kind::Wrapper | Kind::StringWrapper => Wrapper,
                Kind::ArrayBuffer => ArrayBuffer,
                Kind::DataView => DataView,
                Kind::MappedArguments => MappedArguments,
                Kind::TypedArray => TypedArray,
                Kind::Namespace => Namespace,
                Kind::Opaque => Opaque,
                Kind::Proxy => Proxy,
                Kind::BoundFunction => BoundFunction,
                Kind::NativeFunction => NativeFunction,
                Kind::Closure => Closure,
            } {
                Kind::Payload => Instance::<()>::trace_object(cell.cast(), tracer),
                Kind::Boxed => trace_boxed(cell.cast(), tracer),
                Kind::Promise | Kind::Coroutine | Kind::Module => self.layers.runtime().trace_cell(cell, tracer),
                Kind::BigInt | Kind::Store | Kind::Bytes => (),
            })
        }
    }

    #[inline(always)]
    fn prefetch_stores(cell: Gc<Header>) {
        if let Some(object) = Value::from(cell).as_object() {
            prefetch(object.slots.get() as usize);
            prefetch(object.elements.get() as usize);
        }
    }

    #[inline(always)]
    fn trace_plain_cell(cell: Gc<Header>, tracer: &mut Tracer) -> bool {
        // SAFETY: each kind is cast to the type that it is laid out as.
        unsafe {
            trace_by_kind!(cell, tracer, {
                Kind::Ordinary | Kind::Array => Object,
                Kind::String => JsString,
                Kind::Context => Context,
                Kind::Closure => Closure,
            } {
                Kind::BigInt => (),
                _ => return false,
            });
        }
        true
    }

    fn is_store(&self, kind: u8) -> bool {
        kind == Kind::Store as u8
    }

    fn may_contain_store(&self, kind: u8) -> bool {
        kind == Kind::Array as u8
    }

    fn uses_inner_store(&self, cell: Gc<Header>) -> bool {
        // `shift` may have moved the start as far as the end.
        let reach = size_of::<Object>() + (Object::MAX_INLINE_ELEMENTS + 1) * size_of::<Value>();
        Value::from(cell)
            .as_object()
            .is_some_and(|array| (array.elements.get() as usize).wrapping_sub(cell.address()) <= reach)
    }

    fn extra_stack(&self) -> Range<usize> {
        self.stack.used()
    }

    fn sweep_cell(&self, cell: Gc<Header>, survivors: &Survivors) {
        let cell = Value::from(cell);
        if let Some(shape) = cell.downcast::<Shape>() {
            shape.sweep(survivors);
        } else if let Some(watchpoint) = cell.downcast::<Watchpoint>() {
            watchpoint.sweep(survivors);
        } else if let Some(feedback) = cell.downcast::<Feedback>() {
            feedback.sweep(survivors);
        } else if let Some(instance) = cell.downcast() {
            sweep_instance(instance, survivors);
        }
    }

    fn sweep_roots(&self, survivors: &Survivors) {
        for cache in [&self.caches.load, &self.caches.store] {
            cache.sweep(survivors.is_full(), |word| survivors.contains_word(word));
        }
        for view in self.tables.young_views.borrow_mut().drain(..).filter(|&view| survivors.contains(view)) {
            view.existing_buffer().expect("it is a view of one").list_view(view);
        }
        self.caches.merges.sweep(survivors);
        self.tables.recent_strings.borrow_mut().clear();
        self.tables.interned.borrow_mut().sweep(survivors);
        self.tables.symbol_registry.borrow_mut().retain(|_, symbol| survivors.contains(*symbol));
    }
}

impl Vm {
    /// Collects garbage now. If the heap is then over its limit, the next poll terminates.
    pub fn collect_garbage(&mut self, collection: Collection) {
        self.collect_until(collection, None);
    }

    /// As [`Vm::collect_garbage`], but a request to terminate puts it off or cuts it short.
    fn collect_unless_interrupted(&mut self, collection: Collection) {
        if self.termination_flag().load(Ordering::Relaxed) && !self.heap.is_crowded() {
            return;
        }
        self.collect_until(collection, Some(self.interrupts.handle.shared_termination_flag()));
    }

    fn collect_until(&mut self, collection: Collection, stop: Option<Arc<AtomicBool>>) {
        if self.is_collection_paused || self.termination() == Some(Termination::Panic) || !self.heap.can_collect() {
            return;
        }
        // With its marks half set, the heap would hand out live cells even to the code that only ends the script.
        let collected = catch_unwind(AssertUnwindSafe(|| self.heap.collect(collection, self, stop.clone())));
        let Some(event) = collected.unwrap_or_else(|_| std::process::abort()) else { return };
        self.notify(|observer| observer.on_collection(&event));
        if self.heap.is_over_limit() {
            match event.collection {
                Collection::Young | Collection::Incremental => self.collect_until(Collection::Full, stop),
                Collection::Full => self.interrupts.handle.report_heap_limit(),
            }
        }
    }

    /// Runs a short piece of work whose cells need no roots, and may be incomplete until it ends.
    pub fn without_collection<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_paused = std::mem::replace(&mut self.is_collection_paused, true);
        let result = work(self);
        self.is_collection_paused = was_paused;
        result
    }

    /// Collects if enough has been allocated, for work that takes memory outside the heap and none inside it.
    pub fn collect_if_due(&mut self) -> JsResult<()> {
        if let Some(collection) = self.heap.collection_due() {
            self.collect_unless_interrupted(collection);
        }
        self.poll_interrupts()
    }

    /// `size` uninitialized bytes, once the size class's run has none left. It may collect first.
    #[cold]
    #[inline(never)]
    pub fn allocate_slowly(&mut self, size: usize) -> NonNull<u8> {
        if let Some(collection) = self.heap.collection_due() {
            self.collect_unless_interrupted(collection);
        }
        if size > MAX_SMALL_SIZE && !self.make_room(|heap| heap.has_room_for(size)) {
            self.interrupts.handle.report_heap_limit();
        }
        self.heap.allocate(size)
    }

    /// Whether `bytes` more outside the heap fit in its limit, if need be after a collection. If they do not, the next
    /// poll terminates.
    pub fn make_external_room(&mut self, bytes: usize) -> bool {
        let has_room = self.make_room(|heap| heap.has_room_for_external(bytes));
        if !has_room {
            self.interrupts.handle.report_heap_limit();
        }
        has_room
    }

    fn make_room(&mut self, has_room: impl Fn(&minijs_heap::Heap) -> bool) -> bool {
        has_room(&self.heap) || {
            self.collect_garbage(Collection::Full);
            has_room(&self.heap)
        }
    }

    /// Terminates unless there is room, if need be after a collection.
    fn require_room(&mut self, has_room: impl Fn(&minijs_heap::Heap) -> bool) -> JsResult<()> {
        if has_room(&self.heap) {
            return Ok(());
        }
        self.collect_unless_interrupted(Collection::Full);
        if has_room(&self.heap) {
            return Ok(());
        }
        self.poll_interrupts()?;
        // A request that stopped the collection may have been withdrawn since, so only a whole one decides.
        if self.make_room(has_room) { Ok(()) } else { Err(self.terminate(Termination::HeapLimit)) }
    }

    /// Terminates unless a cell of `bytes`, a size that a script controls, fits in the heap.
    #[inline]
    pub fn check_allocation(&mut self, bytes: usize) -> JsResult<()> {
        if bytes <= MAX_SMALL_SIZE { Ok(()) } else { self.require_room(|heap| heap.has_room_for(bytes)) }
    }

    /// Terminates unless `bytes` more of memory outside the heap fit in its limit.
    pub fn check_external_allocation(&mut self, bytes: usize) -> JsResult<()> {
        self.collect_if_due()?;
        self.require_room(|heap| heap.has_room_for_external(bytes))
    }
}

#[cfg(test)]
mod tests {
    use minijs_heap::HeapOptions;

    use super::*;

    #[test]
    fn a_withdrawn_interrupt_does_not_turn_garbage_into_a_full_heap() {
        const LIMIT: usize = 1 << 20;
        let options = HeapOptions { limit: Some(LIMIT), ..HeapOptions::default() };
        let mut vm = Vm::create(options, Layers::default()).expect("address space");
        vm.without_collection(|vm| {
            while vm.heap.has_room_for(LIMIT / 2) {
                ValueArray::new(vm, &[Value::UNDEFINED; 16]);
            }
        });
        // What the engine sees while another thread is in the middle of making or withdrawing a request.
        vm.termination_flag().store(true, Ordering::SeqCst);
        assert!(vm.check_allocation(LIMIT / 2).is_ok());
        assert!(vm.check_allocation(LIMIT).is_err());
        assert!(matches!(vm.take_termination(), Some(Termination::HeapLimit)));
    }
}
