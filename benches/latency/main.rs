//! Measures how long an engine takes to stop after an interrupt, while it works on values near the largest allowed.
//!
//! `cargo run --release -p minijs-benches --bin latency [FILTER]` runs the operations whose text contains the filter.

mod operations;

use std::sync::mpsc;
use std::time::{Duration, Instant};

use minijs::{Engine, ErrorKind, Global, Result};

use operations::{GROUPS, PRELUDE};

const FIRST_DELAY: Duration = Duration::from_millis(10);
const LAST_DELAY: Duration = Duration::from_secs(2);

/// Interrupts `operation` after `delay`, and gives the time from then until the engine returned. `None` if it ended first.
fn stop_after(engine: &mut Engine, operation: &str, delay: Duration) -> Result<Option<Duration>> {
    let (handle, (running, ended)) = (engine.interrupt_handle(), mpsc::channel::<()>());
    let interrupter = std::thread::spawn(move || {
        (ended.recv_timeout(delay) == Err(mpsc::RecvTimeoutError::Timeout)).then(|| {
            let sent = Instant::now();
            handle.interrupt();
            sent
        })
    });
    let outcome = engine.eval::<()>(&format!("(() => {{ {operation} }})()"));
    let returned = Instant::now();
    drop(running);
    let sent = interrupter.join().expect("it does not panic");
    engine.interrupt_handle().cancel();
    match outcome {
        Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
        _ => Ok(sent.map(|sent| returned.saturating_duration_since(sent))),
    }
}

/// The longest wait, over interrupts that each come half as late again as the one before.
fn worst_wait(setup: &str, operation: &str) -> Result<Duration> {
    let mut engine = Engine::new();
    for global in [Global::Base64, Global::TextCoding, Global::StructuredClone] {
        engine.install(global)?;
    }
    engine.eval::<()>(&format!("{PRELUDE}; {setup}"))?;
    let (mut worst, mut delay) = (Duration::ZERO, FIRST_DELAY);
    while delay <= LAST_DELAY {
        engine.collect_garbage();
        let Some(wait) = stop_after(&mut engine, operation, delay)? else { break };
        (worst, delay) = (worst.max(wait), delay * 3 / 2);
    }
    Ok(worst)
}

fn main() -> Result<()> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    for (setup, operations) in GROUPS {
        for operation in operations.iter().filter(|operation| operation.contains(&filter)) {
            println!("{:5} ms  {operation}", worst_wait(setup, operation)?.as_millis());
        }
    }
    Ok(())
}
