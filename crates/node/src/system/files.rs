//! Files and folders.

use super::Descriptor;
use super::native::borrow;
use std::io::{self, Read};
use std::path::Path;

pub use super::native::files::*;

/// What an operation on attributes applies to.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Path(&'a Path),
    /// The path itself, even if it is a symbolic link.
    Link(&'a Path),
    Open(Descriptor),
}

/// Writes everything, and waits where another process has made the file non-blocking.
pub fn write_all(descriptor: Descriptor, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match write(descriptor, bytes, None) {
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                super::events::wait(&[], &[descriptor], None)?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Reads to the end, but fails past `limit` bytes, so that an endless device does not take all memory.
pub fn read_all(descriptor: Descriptor, limit: u64) -> io::Result<Vec<u8>> {
    let file = borrow(descriptor)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.try_reserve_exact(size as usize + 1)?;
        let mut limited = (&*file).take(limit + 1);
        while let Err(error) = limited.read_to_end(&mut bytes) {
            if error.kind() != io::ErrorKind::WouldBlock {
                return Err(error);
            }
            super::events::wait(&[descriptor], &[], None)?;
        }
    }
    if size.max(bytes.len() as u64) > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

pub fn truncate(descriptor: Descriptor, length: u64) -> io::Result<()> {
    borrow(descriptor)?.set_len(length)
}

pub fn synchronize(descriptor: Descriptor, only_data: bool) -> io::Result<()> {
    let file = borrow(descriptor)?;
    if only_data { file.sync_data() } else { file.sync_all() }
}
