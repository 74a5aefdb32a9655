//! The stack limit, and interrupts, which trip it so that one comparison polls for both.

use minijs_os::stack_pointer;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{JsResult, Termination, Throw, Vm};

const TERMINATE: u8 = 1;
const CALLBACK: u8 = 2;
const HEAP_LIMIT: u8 = 4;

#[derive(Default)]
struct Shared {
    requests: AtomicU8,
    /// Follows the `TERMINATE` request, for code that cannot call back.
    is_terminating: Arc<AtomicBool>,
    /// The address of the engine's stack limit, for as long as the engine lives.
    limit: Mutex<Option<usize>>,
}

/// Gets an engine's attention from any thread. It does nothing once the engine is gone.
#[derive(Clone, Default)]
pub struct InterruptHandle(Arc<Shared>);

impl InterruptHandle {
    /// Stops what is running, or else the next thing that runs, with [`Termination::Interrupted`].
    pub fn request_termination(&self) {
        self.0.is_terminating.store(true, Ordering::SeqCst);
        self.request(TERMINATE);
    }

    /// Withdraws a request to terminate that the engine has not seen yet.
    pub fn cancel_termination(&self) {
        self.0.requests.fetch_and(!TERMINATE, Ordering::SeqCst);
        self.0.is_terminating.store(false, Ordering::SeqCst);
    }

    /// Has [`Observer::on_interrupt`](crate::Observer::on_interrupt) called on the engine's thread.
    pub fn request_callback(&self) {
        self.request(CALLBACK);
    }

    pub(super) fn shared_termination_flag(&self) -> Arc<AtomicBool> {
        self.0.is_terminating.clone()
    }

    pub(super) fn report_heap_limit(&self) {
        self.request(HEAP_LIMIT);
    }

    fn limit(&self) -> MutexGuard<'_, Option<usize>> {
        self.0.limit.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn request(&self, request: u8) {
        self.0.requests.fetch_or(request, Ordering::SeqCst);
        if let Some(address) = *self.limit() {
            // SAFETY: the engine clears the address, under the lock that is held here, before it is freed.
            unsafe { &*(address as *const AtomicUsize) }.store(usize::MAX, Ordering::SeqCst);
        }
    }
}

/// An engine's own side of its interrupts.
#[derive(Default)]
pub(super) struct Interrupts {
    pub(super) handle: InterruptHandle,
    /// What the stack limit is while no interrupt is pending.
    stack_limit: usize,
}

impl Vm {
    pub(super) fn connect_interrupts(&mut self) {
        *self.interrupts.handle.limit() = Some(std::ptr::from_ref(self.tripwire()).expose_provenance());
    }

    pub(super) fn disconnect_interrupts(&mut self) {
        *self.interrupts.handle.limit() = None;
    }

    /// Raised while a request to terminate waits for the next poll, for code that cannot poll.
    #[inline]
    pub fn termination_flag(&self) -> &AtomicBool {
        &self.interrupts.handle.0.is_terminating
    }

    pub fn interrupt_handle(&self) -> &InterruptHandle {
        &self.interrupts.handle
    }

    /// The lowest address that the native stack may reach before a RangeError is thrown.
    pub fn stack_limit(&self) -> usize {
        self.interrupts.stack_limit
    }

    /// Sets that address. Some room must be left below it.
    pub fn set_stack_limit(&mut self, limit: usize) {
        self.interrupts.stack_limit = limit;
        self.tripwire().store(limit, Ordering::SeqCst);
        if self.interrupts.handle.0.requests.load(Ordering::SeqCst) != 0 {
            self.tripwire().store(usize::MAX, Ordering::SeqCst);
        }
    }

    /// Whether [`Vm::check_stack`] has anything to do.
    #[inline(always)]
    pub fn is_stack_check_due(&self) -> bool {
        stack_pointer() < self.tripwire().load(Ordering::Relaxed)
    }

    /// Throws if the stack is nearly full, and serves interrupts. Whatever recurses calls this.
    #[inline(always)]
    pub fn check_stack(&mut self) -> JsResult<()> {
        if self.is_stack_check_due() { self.handle_stack_check(stack_pointer()) } else { Ok(()) }
    }

    /// Serves interrupts. Whatever loops for long calls this. It neither collects nor runs JavaScript.
    #[inline(always)]
    pub fn poll_interrupts(&mut self) -> JsResult<()> {
        if self.tripwire().load(Ordering::Relaxed) == usize::MAX { self.serve_interrupts() } else { Ok(()) }
    }

    /// Leaves it to the next poll to raise the interrupt or heap limit that `result` failed on, for a caller that
    /// cannot unwind.
    pub fn postpone_termination<T>(&mut self, result: JsResult<T>) -> Option<T> {
        match result.is_err().then(|| self.take_termination()).flatten() {
            Some(Termination::HeapLimit) => self.interrupts.handle.report_heap_limit(),
            Some(_) => self.interrupts.handle.request_termination(),
            None => {}
        }
        result.ok()
    }

    /// The slow path of a stack check by a frame that reaches down to `lowest_address`.
    #[cold]
    pub fn handle_stack_check(&mut self, lowest_address: usize) -> JsResult<()> {
        self.poll_interrupts()?;
        if lowest_address < self.interrupts.stack_limit { Err(self.stack_overflow()) } else { Ok(()) }
    }

    #[cold]
    fn serve_interrupts(&mut self) -> JsResult<()> {
        // In this order, a request that comes in between trips the limit again.
        self.tripwire().store(self.interrupts.stack_limit, Ordering::SeqCst);
        let requests = self.interrupts.handle.0.requests.swap(0, Ordering::SeqCst);
        if requests & CALLBACK != 0 {
            self.notify(|observer| observer.on_interrupt(self));
        }
        match requests {
            _ if requests & TERMINATE != 0 => {
                self.interrupts.handle.0.is_terminating.store(false, Ordering::SeqCst);
                Err(self.terminate(Termination::Interrupted))
            }
            _ if requests & HEAP_LIMIT != 0 => Err(self.terminate(Termination::HeapLimit)),
            _ => Ok(()),
        }
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        self.range_error("Maximum call stack size exceeded")
    }
}
