//! Any pattern is either refused or gives one answer, interpreted or as machine code, in Latin-1 or in UTF-16.
//!
//! An input is three lines: the flags, the pattern and the text to search.
#![no_main]

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Once};
use std::time::{Duration, Instant};

use minijs_heap::CodeArena;
use minijs_regexp::{Flags, Input, Limits, Matcher, Regex};

/// Backtracking can take exponential time by design, so a search is stopped after this many milliseconds.
const PATIENCE: u64 = 100;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static DEADLINE: AtomicU64 = AtomicU64::new(u64::MAX);
static STOP: AtomicBool = AtomicBool::new(false);

fn now() -> u64 {
    START.elapsed().as_millis() as u64
}

fn restart_watchdog() {
    static WATCHDOG: Once = Once::new();
    WATCHDOG.call_once(|| {
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(Duration::from_millis(PATIENCE));
                STOP.store(now() > DEADLINE.load(Relaxed), Relaxed);
            }
        });
    });
    DEADLINE.store(now() + PATIENCE, Relaxed);
    STOP.store(false, Relaxed);
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.splitn(3, '\n').map(|line| line.encode_utf16().collect::<Vec<_>>());
    let [flags, pattern, wide] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    let Some(flags) = Flags::parse(flags) else { return };
    let Ok(regex) = Regex::new(&pattern, flags) else { return };
    let narrow: Option<Vec<u8>> = wide.iter().map(|&unit| unit.try_into().ok()).collect();

    restart_watchdog();
    let limits = Limits { stop: &STOP, stack_bytes: 1 << 20 };
    let mut answers = Vec::new();
    for searches_before_compiling in [u32::MAX, 0] {
        let mut matcher = Matcher::default();
        matcher.enable_machine_code(CodeArena::new(), searches_before_compiling);
        for text in narrow.as_deref().map(Input::Latin1).into_iter().chain([Input::Utf16(&wide)]) {
            let Ok(found) = matcher.search(&regex, text, 0, &limits) else { return };
            answers
                .push(found.map(|found| (0..found.group_count()).map(|group| found.group(group)).collect::<Vec<_>>()));
        }
    }
    assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:?}");
});
