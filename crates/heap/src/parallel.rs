//! Marking on two threads. It mostly waits for memory, so a second core nearly halves a long pause.
//!
//! The *helper* thread traces only [plain](Client::trace_plain_cell) cells, and hands the others to the *owner* of the heap.
//! After each portion of work, a thread offers half of its pending cells if none are on offer, or takes the offer if it has none.

use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::{Client, Gc, Header, Tracer};

/// How many words a thread scans between two looks at the exchange.
const PORTION: usize = 8_000;
/// Fewer pending cells are not worth waking a thread for.
const MIN_SHARED: usize = 24;
const STACK_SIZE: usize = 128 << 10;

pub(crate) static HAS_SECOND_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

#[derive(Default)]
struct Exchange {
    /// Pending cells for either thread, and those that only the owner can trace.
    offered: Vec<Gc<Header>>,
    for_owner: Vec<Gc<Header>>,
    /// What the helper has scanned since the owner last looked.
    work: usize,
    is_helper_busy: bool,
    /// How many threads wait for a change.
    waiting: u8,
    is_over: bool,
}

// SAFETY: the program is stopped, and each pending cell is with one thread at a time.
unsafe impl Send for Exchange {}

struct Helper(Tracer);

// SAFETY: it marks atomically and traces only plain cells, and it ends before the collection does.
unsafe impl Send for Helper {}

#[derive(Default)]
struct Meeting {
    exchange: Mutex<Exchange>,
    has_changed: Condvar,
}

/// Ends the meeting when a thread leaves, also by a panic.
struct Attendance<'a>(&'a Meeting);

impl Drop for Attendance<'_> {
    fn drop(&mut self) {
        self.0.lock().is_over = true;
        self.0.has_changed.notify_all();
    }
}

impl Meeting {
    fn lock(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, mut exchange: MutexGuard<'a, Exchange>) -> MutexGuard<'a, Exchange> {
        exchange.waiting += 1;
        exchange = self.has_changed.wait(exchange).unwrap_or_else(PoisonError::into_inner);
        exchange.waiting -= 1;
        exchange
    }

    fn wake_if(&self, exchange: &Exchange, has_news: bool) {
        if has_news && exchange.waiting > 0 {
            self.has_changed.notify_all();
        }
    }
}

impl Exchange {
    fn share(&mut self, pending: &mut Vec<Gc<Header>>) {
        if pending.is_empty() {
            pending.append(&mut self.offered);
        } else if self.offered.is_empty() && pending.len() >= MIN_SHARED {
            // The oldest cells tend to lead to the most others.
            self.offered.extend(pending.drain(..pending.len() / 2));
        }
    }
}

impl Helper {
    fn run<C: Client>(mut self, meeting: &Meeting) -> Self {
        let _attendance = Attendance(meeting);
        let (tracer, mut for_owner) = (&mut self.0, Vec::new());
        let mut exchange = meeting.lock();
        while !exchange.is_over && !tracer.has_given_up {
            exchange.share(&mut tracer.pending);
            exchange.is_helper_busy = !tracer.pending.is_empty();
            let has_cells = !exchange.offered.is_empty() || !exchange.for_owner.is_empty();
            meeting.wake_if(&exchange, has_cells || !exchange.is_helper_busy);
            if !exchange.is_helper_busy {
                exchange = meeting.wait(exchange);
                continue;
            }
            drop(exchange);
            tracer.drain_with::<C>(PORTION, |cell, tracer| {
                if !C::trace_plain_cell(cell, tracer) {
                    for_owner.push(cell);
                }
            });
            exchange = meeting.lock();
            exchange.for_owner.append(&mut for_owner);
            exchange.work += std::mem::take(&mut tracer.work);
        }
        drop(exchange);
        self
    }
}

impl Tracer {
    /// As [`Tracer::drain`].
    pub(crate) fn drain_with_helper<C: Client>(&mut self, client: &C, work: usize) -> bool {
        if !*HAS_SECOND_CORE {
            return self.drain_alone(client, work);
        }
        let (meeting, mut helper) = (Meeting::default(), Helper(self.twin()));
        (self.is_shared, helper.0.is_shared) = (true, true);
        let helper = thread::scope(|scope| {
            let thread = thread::Builder::new().name("minijs marker".into()).stack_size(STACK_SIZE);
            // If it cannot be started, the owner takes back all that it offers.
            let helper = thread.spawn_scoped(scope, || helper.run::<C>(&meeting));
            self.lead(client, &meeting, work);
            helper.ok().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        self.is_shared = false;
        let exchange = std::mem::take(&mut *meeting.lock());
        self.pending.extend(exchange.offered.into_iter().chain(exchange.for_owner));
        self.work += exchange.work;
        if let Some(Helper(helper)) = helper {
            self.pending.extend(helper.pending);
            self.marking.gray.extend(helper.marking.gray);
            self.found_new_store |= helper.found_new_store;
            self.has_given_up |= helper.has_given_up;
        }
        !self.has_given_up && self.pending.is_empty()
    }

    /// The owner's part.
    fn lead(&mut self, client: &impl Client, meeting: &Meeting, work: usize) {
        let _attendance = Attendance(meeting);
        let most_work = self.work.saturating_add(work);
        let mut exchange = meeting.lock();
        while !exchange.is_over && !self.has_given_up && self.work < most_work {
            self.work += std::mem::take(&mut exchange.work);
            exchange.share(&mut self.pending);
            self.pending.append(&mut exchange.for_owner);
            meeting.wake_if(&exchange, !exchange.offered.is_empty());
            if !self.pending.is_empty() {
                drop(exchange);
                self.drain_alone(client, PORTION);
                exchange = meeting.lock();
            } else if exchange.is_helper_busy {
                exchange = meeting.wait(exchange);
            } else {
                break;
            }
        }
    }
}
