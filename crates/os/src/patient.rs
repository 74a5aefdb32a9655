//! Streams that another process has made non-blocking.
//!
//! That setting belongs to the open pipe or terminal, which the parent shares, so it is not ours to change. What works
//! on every system is to try again a little later.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// Repeats `operation` for as long as it would block. It must keep what it has done so far, as `read_to_end` does.
pub fn patiently<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let mut pause = FIRST_PAUSE;
    loop {
        match operation() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(pause),
            outcome => return outcome,
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

/// A writer that waits for its reader, even if its stream is non-blocking.
pub struct Patient<W>(pub W);

impl<W: Write> Write for Patient<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        patiently(|| self.0.flush())
    }
}
