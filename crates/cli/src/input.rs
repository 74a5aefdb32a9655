//! Standard input, which is waited for even if another process has made it non-blocking.

use minijs_os::patiently;
use std::io::{self, BufRead, Read};

/// The next line without its end, or `None` when there are no more. A line that is not UTF-8 is an error of the kind
/// `InvalidData`, after which the next one can be read.
pub fn read_line() -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    patiently(|| io::stdin().lock().read_until(b'\n', &mut bytes))?;
    bytes.lines().next().transpose()
}

/// All that is left.
pub fn read_to_end() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    patiently(|| io::stdin().read_to_end(&mut bytes))?;
    Ok(bytes)
}
