//! Gets a growing heap's next pages on another thread. The system has to clear each page, which takes a tenth of the time
//! of a program that keeps what it allocates.

use std::ops::Range;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, LazyLock, Weak};
use std::thread;

use minijs_os::Mapping;

use crate::parallel::HAS_SECOND_CORE;

/// More requests than this would be served too late to help.
const MAX_WAITING: usize = 4;
const STACK_SIZE: usize = 64 << 10;

type Request = (Weak<Mapping>, Range<usize>);

/// One thread serves all heaps. There is none where it could not help.
static REQUESTS: LazyLock<Option<SyncSender<Request>>> = LazyLock::new(|| {
    if !cfg!(target_os = "linux") || !*HAS_SECOND_CORE {
        return None;
    }
    let (sender, requests) = sync_channel::<Request>(MAX_WAITING);
    let serve = move || {
        for (mapping, addresses) in requests {
            if let Some(mapping) = mapping.upgrade() {
                mapping.populate(addresses);
            }
        }
    };
    thread::Builder::new().name("minijs pages".into()).stack_size(STACK_SIZE).spawn(serve).ok().map(|_| sender)
});

/// Asks for pages that will be written soon. It never waits.
pub(crate) fn request(mapping: &Arc<Mapping>, addresses: Range<usize>) {
    if let Some(requests) = &*REQUESTS {
        // A page that is not got in advance is got when it is written.
        _ = requests.try_send((Arc::downgrade(mapping), addresses));
    }
}
