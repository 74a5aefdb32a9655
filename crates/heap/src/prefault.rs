//! Gets a growing heap's next pages on another thread. The system has to clear each page, which takes a tenth of the time
//! of a program that keeps what it allocates.

use std::ops::Range;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, LazyLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use minijs_os::Mapping;

use crate::parallel::HAS_SECOND_CORE;

/// More requests than this would be served too late to help.
const MAX_WAITING: usize = 4;
const STACK_SIZE: usize = 64 << 10;

/// A huge page that takes longer than this to get costs several times as much as small ones would.
const SLOW: Duration = Duration::from_micros(2500);

/// A huge page that will be written soon.
pub(crate) struct Page {
    pub addresses: Range<usize>,
    /// If the page is slow to get, the memory from it up to this address has small pages instead.
    pub fallback_end: usize,
}

impl Page {
    /// A virtual machine may have given its free huge pages back to its host, while it still has small ones at hand.
    pub fn get(self, mapping: &Mapping) {
        let (started, rest) = (Instant::now(), self.addresses.end..self.fallback_end);
        mapping.populate(self.addresses);
        if started.elapsed() > SLOW && !rest.is_empty() {
            mapping.avoid_huge_pages(rest);
        }
    }
}

type Request = (Weak<Mapping>, Page);

/// One thread serves all heaps. There is none where it could not help.
static REQUESTS: LazyLock<Option<SyncSender<Request>>> = LazyLock::new(|| {
    if !cfg!(target_os = "linux") || !*HAS_SECOND_CORE {
        return None;
    }
    let (sender, requests) = sync_channel::<Request>(MAX_WAITING);
    let serve = move || {
        for (mapping, page) in requests {
            if let Some(mapping) = mapping.upgrade() {
                page.get(&mapping);
            }
        }
    };
    thread::Builder::new().name("minijs pages".into()).stack_size(STACK_SIZE).spawn(serve).ok().map(|_| sender)
});

/// Has the other thread get a page. It never waits.
pub(crate) fn request(mapping: &Arc<Mapping>, page: Page) {
    if let Some(requests) = &*REQUESTS {
        // A page that is not got in advance is got when it is written.
        _ = requests.try_send((Arc::downgrade(mapping), page));
    }
}
