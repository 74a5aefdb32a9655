//! Linux and macOS.

pub mod children;
pub mod events;
pub mod files;
pub mod process;
pub mod terminal;

use super::Descriptor;
use nix::errno::Errno;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStringExt;

/// Lends the file that a script names by its number.
pub fn borrow(descriptor: Descriptor) -> io::Result<ManuallyDrop<File>> {
    if descriptor < 0 {
        return Err(Errno::EBADF.into());
    }
    // SAFETY: the file is never dropped, so nothing is closed. If the number is not open, calls fail with `EBADF`.
    Ok(ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) }))
}

/// A name that a script gave as bytes.
pub fn text_from_bytes(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// The system's number for an error, which is positive.
pub fn error_number(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(match error.kind() {
        io::ErrorKind::OutOfMemory => libc::ENOMEM,
        io::ErrorKind::FileTooLarge => libc::EFBIG,
        _ => libc::EINVAL,
    })
}

/// The number, name and description of each error.
pub fn errors() -> Vec<(i32, String, &'static str)> {
    let known = (1..256).map(Errno::from_raw).filter(|&error| error != Errno::UnknownErrno);
    known.map(|error| (error as i32, format!("{error:?}"), error.desc())).collect()
}

/// Such as `ENOENT`.
pub fn error_name(error: &io::Error) -> String {
    format!("{:?}", Errno::from_raw(error_number(error)))
}
