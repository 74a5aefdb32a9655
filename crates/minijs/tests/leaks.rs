//! Engines give back all that they take. This is a program of its own, since it counts every allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering};

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn use_an_engine() {
    let mut engine = minijs::Engine::new();
    let global = engine.global();
    let function = engine.new_function("cyclic", move || global.clone()).unwrap();
    engine.set_global("cyclic", function).unwrap();
    assert!(engine.eval::<()>("throw [cyclic(), /a+/.exec('aa'), 'b'.repeat(99)].length").is_err());
}

#[cfg(target_os = "linux")]
fn mapped_pages() -> usize {
    std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn engines_made_in_turn_leak_nothing() {
    let count = if cfg!(debug_assertions) { 200 } else { 10_000 };
    use_an_engine();
    let bytes = LIVE_BYTES.load(Ordering::Relaxed);
    #[cfg(target_os = "linux")]
    let pages = mapped_pages();
    (0..count).for_each(|_| use_an_engine());
    // The slack is for the test harness, and is less than one allocation or page for each engine.
    assert!(LIVE_BYTES.load(Ordering::Relaxed) - bytes < 7 * count as isize);
    #[cfg(target_os = "linux")]
    assert!(mapped_pages() < pages + count);
}
