//! What a host builds on: tasks, classes, modules, conversions and limits. Most of it runs under frequent collection.

mod classes;
mod conversions;
mod limits;
mod modules;
mod serde_values;
mod tasks;

use minijs::{Engine, Options};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

/// An engine that collects after every few allocations, and poisons what it frees.
fn stressed_engine() -> Engine {
    let mut options = Options::default();
    options.tuning.gc_interval = 3.try_into().ok();
    options.tuning.verify_heap = true;
    Engine::with_options(options).unwrap()
}

/// What a script throws, as `Name: message`.
#[track_caller]
fn thrown(engine: &mut Engine, source: &str) -> String {
    engine.eval::<()>(source).expect_err(source).to_string()
}

/// The smallest of executors, which shows that no particular one is needed.
fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct Unpark(std::thread::Thread);

    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    let mut future = std::pin::pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::park(),
        }
    }
}

/// Polls a future once, and drops it.
fn poll_once<T>(future: impl Future<Output = T>) -> Poll<T> {
    std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

/// Is pending this many times, and each time is woken from another thread.
async fn turns(mut count: u32) {
    std::future::poll_fn(|task| {
        if count == 0 {
            return Poll::Ready(());
        }
        count -= 1;
        let waker = task.waker().clone();
        std::thread::spawn(|| waker.wake()).join().unwrap();
        Poll::Pending
    })
    .await;
}
